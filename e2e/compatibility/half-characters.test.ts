import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { query, startPostgres } from '../support/postgres.ts';
import { temporaryFolder } from '../support/processes.ts';
import { startServerProcess, twinseal } from '../support/server.ts';
import { needs } from '../support/tools.ts';

const FIXTURE = fileURLToPath(new URL('half-characters', import.meta.url));
const TWINSEAL_MASTER_KEY = 'a-public-master-key-for-this-test-only';

async function expectWhole(place: Record<string, string>) {
  const server = await startServerProcess({ ...place, TWINSEAL_MASTER_KEY });
  for (const thingId of ['p:x~d83d', 'p:x~d83e', 'p:y~d83d', 'p:z']) {
    expect((await server.admin.get(`/api/2/things/${thingId}/attributes/n`)).body).toBe('cut ~d83d');
    expect((await server.admin.get(`/api/fleet/devices/${thingId}/bundle`)).body).toMatchObject({ thingId });
  }
  const backup = twinseal(['backup', join(temporaryFolder(), 'backup')], server.environment);
  expect(await backup.exited, backup.stderr).toBe(0);
  await server.stop();
}

test('ids with half a character all open from SQLite, and can be backed up', async () => {
  const folder = temporaryFolder();
  cpSync(FIXTURE, folder, { recursive: true });
  await expectWhole({ TWINSEAL_DATA_DIR: folder });
});

test.runIf(needs('initdb'))('and from PostgreSQL', async () => {
  const url = await (await startPostgres()).createDatabase();
  await query(url, readFileSync(join(FIXTURE, 'database.sql'), 'utf8'));
  await expectWhole({ TWINSEAL_DATABASE_URL: url });
});
