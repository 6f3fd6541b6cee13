import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startPostgres } from '../support/postgres.ts';
import { temporaryFolder } from '../support/processes.ts';
import { type Environment, startServerProcess, twinseal } from '../support/server.ts';
import { needs } from '../support/tools.ts';
import { startWorkload } from './workload.ts';

async function command(args: string[], environment: Environment) {
  const running = twinseal(args, environment);
  return { code: await running.exited, output: running.stdout + running.stderr };
}

const masterKeyOf = (dataDir: string) => readFile(join(dataDir, 'master.key'), 'utf8');

test('a backup made under load restores twins and leaves revocations in force', async () => {
  const server = await startServerProcess();
  const { admin, environment } = server;
  const folder = join(temporaryFolder(), 'backup');
  const workload = await startWorkload(() => [server], 2);
  await admin.put('/api/2/things/site:note', { attributes: { text: 'before' } });
  await workload.progress();
  expect(await command(['backup', folder], environment)).toMatchObject({ code: 0 });
  expect(readdirSync(folder).sort()).toEqual(['backup.json', 'data.sqlite', 'vault.sqlite']);
  expect((await command(['backup', folder], environment)).output).toContain('is not empty');
  await workload.finishAndVerify();

  await admin.put('/api/2/things/site:note/attributes/text', 'after');
  await admin.post('/api/fleet/devices/load:sensor0/revoke');
  const bundleStatus = async () => (await admin.get('/api/fleet/devices/load:sensor0/bundle')).status;
  expect((await command(['restore', folder], environment)).output).toContain('Another Twinseal');
  await server.stop();
  expect((await command(['restore', temporaryFolder()], environment)).output).toContain('not a finished');
  expect((await command(['restore', folder], environment)).output).toContain('left as they are now');
  await server.start();
  expect((await admin.get('/api/2/things/site:note/attributes/text')).body).toBe('before');
  expect(await bundleStatus()).not.toBe(200);
  await server.stop();

  const elsewhere = {
    TWINSEAL_DATA_DIR: temporaryFolder(),
    TWINSEAL_MASTER_KEY: await masterKeyOf(server.dataDir),
  };
  expect((await command(['restore', folder], elsewhere)).output).toContain('now those of the backup');
  await server.start(elsewhere);
  expect(await bundleStatus()).toBe(200);
});

describe.runIf(needs('initdb'))('PostgreSQL', () => {
  test('takes over a data folder while devices wait, and can be backed up', async () => {
    const postgres = await startPostgres();
    const server = await startServerProcess();
    const workload = await startWorkload(() => [server], 2);
    await workload.progress();
    await server.restart();
    await workload.progress();
    await server.stop('SIGKILL');

    const moved = {
      ...server.environment,
      TWINSEAL_DATABASE_URL: await postgres.createDatabase(),
      TWINSEAL_MASTER_KEY: await masterKeyOf(server.dataDir),
    };
    expect(await command(['move-to-postgres'], moved)).toMatchObject({ code: 0 });
    expect((await command(['move-to-postgres'], moved)).output).toContain('already holds an installation');
    await server.start({ ...moved, TWINSEAL_DATA_DIR: temporaryFolder() });
    await workload.progress();
    await workload.finishAndVerify();

    const folder = join(temporaryFolder(), 'backup');
    const panel = (await server.admin.get('/api/2/things/load:panel')).body;
    expect(await command(['backup', folder], moved)).toMatchObject({ code: 0 });
    await server.admin.delete('/api/2/things/load:panel');
    expect((await command(['restore', folder], moved)).output).toContain('Stop all of them first');
    await server.stop();
    expect(await command(['restore', folder], moved)).toMatchObject({ code: 0 });
    await server.start(moved);
    expect((await server.admin.get('/api/2/things/load:panel')).body).toEqual(panel);
    await server.stop();
    await postgres.stop();
  });
});
