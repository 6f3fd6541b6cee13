import { type Settings, strayVariables } from '../base/settings/settings.ts';
import { VERSION } from '../base/settings/version.ts';
import { generatePassword } from '../core/identity/password.ts';
import { tuneHeap, withSmallYoungHeap } from './heap.ts';
import { createLog } from './log.ts';
import { startServer } from './server.ts';

const STOP_LIMIT_MS = 25_000;

function loginAdvice(settings: Settings, newPassword: string | undefined): string[] {
  if (newPassword) {
    return [
      'User:       admin',
      `Password:   ${newPassword}`,
      '            It is shown only this once. Keep it, or change it in the dashboard.',
    ];
  }
  const command = process.env.npm_package_name === 'twinseal' ? 'pnpm -s twinseal' : 'twinseal';
  return [
    `Log in as:  admin, with the password from ${settings.adminPassword ? 'TWINSEAL_ADMIN_PASSWORD at ' : ''}the first start`,
    `Lost it?    Stop the server and run: ${command} reset-password`,
  ];
}

/** The handlers stay, since a package manager passes on a Ctrl-C that the terminal has sent already. */
function stopSignal(): Promise<string> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, resolve);
  });
}

/** Runs the server until a signal. The log goes to stderr, and words for the user to stdout. */
export async function serve(settings: Settings): Promise<void> {
  tuneHeap();
  const log = createLog(settings.logLevel);
  for (const variable of strayVariables(process.env)) log.warn({ variable }, 'Ignoring an unknown setting');
  process.on('unhandledRejection', (error) => log.error({ err: error }, 'A background job failed'));

  const server = await withSmallYoungHeap(() => startServer(settings, log));
  const stopping = stopSignal();
  // Only now, so that a start that fails does not use up the one showing of the password.
  const password = generatePassword(settings.minPasswordLength);
  const isFirstStart = await server.users.createFirstAdmin(password);
  const lines = [
    `Twinseal ${VERSION} is ready.`,
    '',
    `Dashboard:  ${settings.publicUrl ?? server.listener.url}`,
    ...loginAdvice(settings, isFirstStart ? password : undefined),
    `Devices:    ${server.brokerAddress.locate().url}`,
    `Data:       ${settings.databaseUrl ? 'PostgreSQL' : settings.dataDir}`,
  ];
  console.log(`\n${lines.map((line) => line && `  ${line}`).join('\n')}\n`);

  log.info({ signal: await stopping }, 'Stopping');
  setTimeout(() => {
    log.error('The server did not stop in time');
    process.exit(1);
  }, STOP_LIMIT_MS);
  await server.stop();
  log.info('Stopped');
  process.exit(0);
}
