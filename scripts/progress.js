// Shows that a slow step of an install is under way.
import { exec } from 'node:child_process';
import { openSync, writeSync } from 'node:fs';
import { promisify } from 'node:util';

const EVERY_MS = 10_000;

/** pnpm shows what a script prints. npm hides it, so there it goes straight to the terminal, if there is one. */
function openOutput() {
  if (!process.env.npm_config_user_agent?.startsWith('npm/')) return process.stderr.fd;
  try {
    return openSync('/dev/tty', 'w');
  } catch {
    return process.stderr.fd;
  }
}

const output = openOutput();

/** Runs a command. If that fails, it prints the command's output and `advice`, and exits. */
export async function step(title, command, { advice = '', ...options }) {
  const startedAt = performance.now();
  const elapsed = () => `${Math.round((performance.now() - startedAt) / 1000)} s`;
  const say = (text) => writeSync(output, `twinseal: ${title}${text}\n`);
  say('…');
  const timer = setInterval(() => say(`… ${elapsed()}`), EVERY_MS);
  try {
    await promisify(exec)(command, { ...options, maxBuffer: 2 ** 26 });
    say(`: done in ${elapsed()}`);
  } catch ({ stdout, stderr }) {
    console.error(`${stdout}${stderr}\ntwinseal: ${title} failed. ${advice}`);
    process.exit(1);
  }
  clearInterval(timer);
}
