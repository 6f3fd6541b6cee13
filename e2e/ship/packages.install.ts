// Installs what is committed, as a user would, in empty folders. Run it with `pnpm test:install`.
// biome-ignore-all lint/style/noNonNullAssertion: a missing match should fail the test.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { apiClient, basic } from '../../apps/twin-server/test/support/client.ts';
import { ROOT, run, temporaryFolder, until, untilReady } from '../support/processes.ts';

const clone = temporaryFolder();
const tarballs = temporaryFolder();
const prebuilds = temporaryFolder();
let fromGit: Promise<string>;

// What pnpm and the test runner set for their own scripts is not in a user's shell.
const FOR_SCRIPTS =
  /^(npm_(package|lifecycle|command|execpath)|p?npm_config_(user_agent|verify_deps)|INIT_CWD|NODE_(ENV|PATH)|TWINSEAL_)/;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !FOR_SCRIPTS.test(name))),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes('node_modules/.bin'))
    .join(delimiter),
  npm_config_better_sqlite3_local_prebuilds: prebuilds,
};

async function sh(cwd: string, command: string, ...args: string[]) {
  const running = run(command, args, { cwd, env });
  running.child.stdin.end();
  expect(await running.exited, `${command} ${args.join(' ')}\n${running.stdout}${running.stderr}`).toBe(0);
  return running.stdout;
}

const tarball = (name: string) => join(tarballs, `${name}.tgz`);
const pack = (folder: string, name: string) =>
  sh(join(clone, folder), 'pnpm', 'pack', '--out', tarball(name));

async function installed(...sources: string[]) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  await sh(folder, 'npm', 'install', '--no-audit', '--no-fund', ...sources);
  return folder;
}

/** Starts a server on loopback, and logs in with the password that it prints. */
async function serve(cwd: string, command: string, ...args: string[]) {
  const loopback = ['--http-port', '0', '--mqtt-host', '127.0.0.1', '--mqtt-port', '0'];
  const running = run(command, [...args, ...loopback], { cwd, env });
  await until(
    'the first start',
    () => running.stdout.includes('Password:') || running.child.exitCode !== null,
    600_000,
  );
  await untilReady(running, async () => running.child.exitCode === null);
  const url = /Dashboard: +(\S+)/.exec(running.stdout)![1];
  const password = /Password: +(\S+)/.exec(running.stdout)![1];
  return { running, admin: apiClient(() => url, { authorization: basic('admin', password) }) };
}

async function expectDashboard(admin) {
  const script = /src="(\/assets\/[^"]+\.js)"/.exec((await admin.get('/')).text)![1];
  expect((await admin.get(script)).status).toBe(200);
}

async function expectWorkingCommand(folder: string) {
  const { running, admin } = await serve(
    folder,
    join(folder, 'node_modules/.bin/twinseal'),
    'serve',
    '--demo',
  );
  await expectDashboard(admin);
  expect((await admin.get('/api/docs/swagger-ui-bundle.js')).status).toBe(200);
  const reporting = async () =>
    (await admin.get('/api/2/search/things/count?filter=exists(features/climate)')).body;
  await until('a reading from the demo fleet', reporting);
  expect(await running.stop()).toBe(0);
  expect(existsSync(join(folder, 'twinseal-data'))).toBe(true);

  const shipped = readdirSync(join(folder, 'node_modules/twinseal'), { recursive: true });
  const sources = (await sh(clone, 'git', 'ls-files', 'firmware', 'lab')).trim().split('\n');
  expect(sources).toContain('firmware/platformio.ini');
  expect(sources.filter((file) => !file.endsWith('.gitignore') && !shipped.includes(file))).toEqual([]);
}

/** Compiles a program against the installed types, strictly, and runs it. */
async function runTyped(folder: string, source: string, ...args: string[]) {
  writeFileSync(join(folder, 'main.ts'), source);
  const options = '--strict --module nodenext --target es2023 --types node'.split(' ');
  await sh(folder, join(ROOT, 'node_modules/.bin/tsc'), ...options, 'main.ts');
  return sh(folder, process.execPath, 'main.js', ...args);
}

/** better-sqlite3 is slow to compile, so its installer is offered the workspace's binary. */
async function offerCompiledSqlite() {
  const sqlite = join(ROOT, 'node_modules/better-sqlite3');
  const { version } = JSON.parse(readFileSync(join(sqlite, 'package.json'), 'utf8'));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  await sh(sqlite, 'tar', '-czf', join(prebuilds, `${name}.tar.gz`), 'build/Release/better_sqlite3.node');
}

beforeAll(async () => {
  await sh(ROOT, 'git', 'clone', '--quiet', ROOT, clone);
  if (!process.getBuiltinModule('node:sqlite')) await offerCompiledSqlite();
  // The slowest install runs beside the others. Its test awaits it, and fails if it did.
  fromGit = installed(`git+file://${clone}`);
  fromGit.catch(() => {});
});

test('`pnpm dev` installs, builds and serves on a fresh clone', async () => {
  const { running, admin } = await serve(clone, 'npx', '--yes', 'pnpm@10', 'dev');
  await expectDashboard(admin);
  // The log gives the server's own process, behind npx and pnpm.
  process.kill(Number(/"pid":(\d+)/.exec(running.stderr)![1]));
  expect(await running.exited).toBe(0);
  expect(await sh(clone, 'git', 'status', '--porcelain')).toBe('');
});

test('the packed tarball gives a working command', async () => {
  await pack('.', 'twinseal');
  expect(await sh(clone, 'tar', '-tzf', tarball('twinseal'))).not.toMatch(/twinseal-data|node_modules/);
  await expectWorkingCommand(await installed(tarball('twinseal')));
});

test('the envelope installs by itself, with types', async () => {
  await pack('packages/envelope', 'envelope');
  const program = `
    import { asconOpen, asconSeal } from '@twinseal/envelope';
    const zeros = new Uint8Array(16);
    const opened = asconOpen(zeros, zeros, zeros, asconSeal(zeros, zeros, zeros, Buffer.from('hello')));
    // @ts-expect-error The types must be real ones, not any.
    opened.length;
    console.log(new TextDecoder().decode(opened));`;
  expect(await runTyped(await installed(tarball('envelope'), '@types/node@20'), program)).toBe('hello\n');
});

test('the device client installs by itself, with types, and reaches a server', async () => {
  await pack('packages/device', 'device');
  const folder = await installed(tarball('device'), '@types/node@20');
  const { running, admin } = await serve(folder, process.execPath, join(clone, 'dist/twinseal.js'), 'serve');
  writeFileSync(
    join(folder, 'bundle.json'),
    (await admin.post('/api/fleet/devices', { thingId: 'a:b' })).text,
  );
  const program = `
    import { type Bundle, connectDevice } from '@twinseal/device';
    // @ts-expect-error The envelope's types must have come along.
    const empty: Bundle = {};
    const device = await connectDevice('bundle.json');
    await device.report({ climate: { temperature: 21.5 } });
    await device.flush();
    await device.close();`;
  await runTyped(folder, program);
  expect((await admin.get('/api/2/things/a:b/features/climate/properties')).body).toEqual({
    temperature: 21.5,
  });
  await running.stop();
});

test('a git URL gives a working command', async () => {
  await expectWorkingCommand(await fromGit);
});
