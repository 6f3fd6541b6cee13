import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { basic } from '../../apps/twin-server/test/support/client.ts';
import { freePort, ROOT, run, temporaryFolder, until } from '../support/processes.ts';
import { type ServerProcess, startServerProcess, twinseal } from '../support/server.ts';

async function outcome(args: string[], environment = {}, input = '') {
  const running = twinseal(args, environment);
  running.child.stdin.end(input);
  return { code: await running.exited, stdout: running.stdout, stderr: running.stderr };
}

async function logsIn(url: string, name: string, password: string) {
  return (await fetch(`${url}/api/fleet/me`, { headers: { authorization: basic(name, password) } })).ok;
}

const passwordIn = (text: string) => /Password: +(\S+)/.exec(text)?.[1];

test('the first password is shown once and never logged, and a lost one can be replaced', async () => {
  const server = await startServerProcess({
    TWINSEAL_ADMIN_PASSWORD: undefined,
    TWINSEAL_LOG_LEVEL: 'trace',
  });
  const first = await until('the password', () => passwordIn(server.process.stdout));
  expect(server.process.stdout).toContain(server.url);
  expect(await logsIn(server.url, 'admin', first)).toBe(true);
  expect(await server.stop('SIGINT')).toBe(0);
  expect(server.process.stderr).not.toContain(first);
  for (const line of server.process.stderr.trim().split('\n'))
    expect(JSON.parse(line)).toHaveProperty('level');

  const reset = await outcome(['reset-password', '--data-dir', server.dataDir]);
  await server.start();
  await until('the advice', () => server.process.stdout.includes('reset-password'));
  expect(passwordIn(server.process.stdout)).toBeUndefined();
  expect(await logsIn(server.url, 'admin', first)).toBe(false);
  expect(await logsIn(server.url, 'admin', passwordIn(reset.stdout)!)).toBe(true);
  expect(await server.stop('SIGTERM')).toBe(0);
});

test('`pnpm twinseal` takes relative paths from where the user stands', async () => {
  const here = temporaryFolder();
  const flags = ['--data-dir', 'mine', '--http-port', '0', '--mqtt-host', '127.0.0.1', '--mqtt-port', '0'];
  const env = { ...process.env, INIT_CWD: here };
  const running = run(process.execPath, ['scripts/twinseal.js', 'serve', '--', ...flags], { cwd: ROOT, env });
  await until('the server', () => running.stdout.includes('is ready'));
  expect(existsSync(join(here, 'mine'))).toBe(true);
  await running.stop();
});

describe('beside a running server', () => {
  let server: ServerProcess;
  const ask = (line: string, more = {}, input = '') =>
    outcome(line.split(' '), { ...server.environment, ...more }, input);
  beforeAll(async () => {
    server = await startServerProcess();
  });

  test('a wrong set-up gets one message, without a stack', async () => {
    const elsewhere = { TWINSEAL_DATA_DIR: temporaryFolder(), TWINSEAL_MQTT_PORT: '0' };
    for (const [line, environment, cause] of [
      ['serve --http-port eighty', {}, /--http-port must be a whole number/],
      ['serve', elsewhere, /HTTP port \d+ is already in use/],
      ['serve --http-port 0 --mqtt-port 0', {}, server.dataDir],
      ['reset-password', {}, server.dataDir],
      ['reset-password nobody', elsewhere, 'There is no user "nobody"'],
      ['reset-password --data-dir absent', {}, 'There is no data folder'],
    ]) {
      const { code, stderr } = await ask(line, environment);
      expect(stderr).toMatch(cause);
      expect(stderr).not.toMatch(/^\s+at /m);
      expect(code).toBe(1);
    }
    expect((await server.admin.get('/health')).status).toBe(200);
  });

  test('users and tokens are managed from the command line', async () => {
    const vera = JSON.parse((await ask('user add vera --role viewer --json')).stdout);
    expect(await logsIn(server.url, 'vera', vera.password)).toBe(true);
    await ask('user password vera --ask-password', {}, 'her own choice\n');
    expect(await logsIn(server.url, 'vera', 'her own choice')).toBe(true);

    const token = JSON.parse((await ask('token create scraper --for vera --days 1 --json')).stdout);
    const asVera = { TWINSEAL_TOKEN: token.token };
    expect((await ask('token list', asVera)).stdout).toMatch(/vera +scraper/);
    expect(await ask('user list', asVera)).toMatchObject({
      code: 4,
      stderr: expect.stringContaining('role admin'),
    });
    await ask('user change vera --role admin');
    expect((await ask('user list', asVera)).stdout).toMatch(/vera +admin +whole fleet/);
    await ask(`token revoke ${token.id}`);
    expect((await ask('user list', asVera)).code).toBe(4);
    await ask('user remove vera');
    expect((await ask('audit --action user.remove')).stdout).toMatch(/local:admin +user.remove +- +vera/);
  });

  test('exit codes tell failures apart', async () => {
    expect((await ask('user frobnicate')).code).toBe(2);
    expect((await ask(`user list --url http://127.0.0.1:${await freePort()}`)).code).toBe(3);
    expect((await ask('user remove nobody')).code).toBe(5);
    expect(await ask('serve --help')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('TWINSEAL_HTTP_PORT'),
    });
  });
});
