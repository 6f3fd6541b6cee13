import { copyFileSync, existsSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, run, temporaryFolder } from '../support/processes.ts';
import { type Environment, startServerProcess, twinseal } from '../support/server.ts';

async function command(args: string[], environment: Environment, input = '') {
  const running = twinseal(args, environment);
  running.child.stdin.end(input);
  return { code: await running.exited, output: running.stdout + running.stderr };
}

test('a lost database file is refused, a lost -wal file is reported, and the remedies work', async () => {
  const server = await startServerProcess();
  const { admin, environment } = server;
  const file = (name: string) => join(server.dataDir, name);
  const backup = join(temporaryFolder(), 'backup');
  await server.register('site:pump');
  await command(['backup', backup], environment);
  await server.restart('SIGKILL');
  expect(server.process.stderr).not.toContain('lacks its last');

  await admin.put('/api/2/things/site:late', {});
  await server.stop('SIGKILL');
  rmSync(file('data.sqlite-wal'));
  await server.start();
  expect(server.process.stderr).toMatch(/data.sqlite lacks its last \d+ commits/);
  await server.stop();

  truncateSync(file('vault.sqlite'));
  // A folder of version 1 has no notes of progress.
  for (const name of ['data.progress', 'vault.progress']) rmSync(file(name));
  expect(await command(['serve'], environment)).toEqual({
    code: 1,
    output: expect.stringMatching(/vault.sqlite is missing or empty.*copy vault.sqlite from/),
  });
  copyFileSync(join(backup, 'vault.sqlite'), file('vault.sqlite'));
  rmSync(file('data.sqlite'));
  expect((await command(['serve'], environment)).output).toMatch(/data.sqlite is missing.*twinseal restore/);
  await command(['restore', backup], environment);
  await server.start();
  expect(server.process.stderr).not.toContain('lacks its last');
  expect((await admin.get('/api/fleet/devices/site:pump/bundle')).status).toBe(200);
  await server.stop();

  for (const name of ['data.sqlite', 'vault.sqlite']) rmSync(file(name));
  expect((await command(['serve'], environment)).output).toContain('--accept-data-loss');
  await server.start({ TWINSEAL_ACCEPT_DATA_LOSS: 'true' });
  expect((await admin.get('/api/2/things/site:pump')).status).toBe(404);
  await server.stop();
});

test('a backup that fails leaves nothing, and a key newer than the backup is warned of and can be replaced', async () => {
  const server = await startServerProcess();
  const { admin, environment } = server;
  const { path } = await server.register('site:valve');
  const backup = join(temporaryFolder(), 'backup');
  for (let count = 0; count < 12; count++)
    await admin.put(`/api/2/things/site:large${count}`, { attributes: { text: 'x'.repeat(90_000) } });
  const program = [process.execPath, join(ROOT, 'dist/twinseal.js'), 'backup', backup];
  const cramped = run('bash', ['-c', 'ulimit -f 500; exec "$@"', 'bash', ...program], { env: environment });
  expect([await cramped.exited, cramped.stderr]).toEqual([
    1,
    expect.stringContaining('nothing of it is left'),
  ]);
  expect(existsSync(backup)).toBe(false);
  expect((await admin.get('/api/fleet/backup')).body).toEqual({ lastBackupAt: null });

  await command(['backup', backup], environment);
  expect(readdirSync(backup)).toContain('backup.json');
  const device = twinseal(['device', 'run', path]);
  await expect.poll(() => device.stderr).toContain('is online');
  const client = { ...environment, TWINSEAL_URL: server.url };
  expect((await command(['keys', 'rotate', 'site:valve'], client)).output).toContain(
    'will lack the new keys',
  );
  await expect.poll(() => server.process.stderr).toContain('newer than the last backup');
  await device.stop();
  await server.stop();

  const elsewhere = { TWINSEAL_DATA_DIR: temporaryFolder() };
  copyFileSync(join(server.dataDir, 'master.key'), join(elsewhere.TWINSEAL_DATA_DIR, 'master.key'));
  expect((await command(['restore', backup], elsewhere)).output).toContain('twinseal keys reissue THING_ID');
  await server.start(elsewhere);
  await command(['keys', 'reissue', 'site:valve', '--out', path, '--force'], client);
  expect((await command(['device', 'run', path, '--timeout', '20'], {}, '{"a":{"b":1}}')).code).toBe(0);
  await server.stop();
});
