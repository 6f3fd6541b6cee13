// Makes the stored-data set of a release. See README.md.
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Sqlite from 'better-sqlite3';
import { setup as build } from '../support/build.ts';
import { temporaryFolder, until } from '../support/processes.ts';
import { startServerProcess, twinseal } from '../support/server.ts';
import { FIXTURES, type Manifest } from './set.ts';
import { Site } from './site.ts';

const QUESTIONS = [
  '/api/2/things/site:pump?fields=thingId,policyId,attributes,features,_revision,_created,_modified',
  '/api/2/things/site:pump?at-historical-revision=1',
  '/api/2/things/site:plain?at-historical-revision=4',
  '/api/2/policies/site:shared',
  '/api/2/policies/site:plain',
  ...['plain', 'rotated', 'revoked', 'legacy'].flatMap((name) => [
    `/api/2/things/site:${name}?fields=thingId,policyId,attributes,features,_revision,_created,_modified`,
    `/api/fleet/devices/site:${name}`,
  ]),
  '/api/fleet/devices/site:plain/commands',
  ...['climate/temperature', 'meter/pulses', 'meter/mode', 'meter/open', 'meter/wind/speed'].map(
    (series) => `/api/fleet/history/site:plain/${series}`,
  ),
  '/api/fleet/history/site:pump/motor/rpm',
  '/api/fleet/things/site:plain/vendors',
  ...'users tokens groups legacy-devices alert-rules alerts webhooks rollouts events?thingId=site:legacy audit'
    .split(' ')
    .map((list) => `/api/fleet/${list}`),
];

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { replace: { type: 'boolean' } },
});
const [name = ''] = positionals;
const target = join(FIXTURES, name);
if (!/^v\d+$/.test(name) || (existsSync(target) && !values.replace)) {
  console.error('Name a new set, such as v2. Use --replace only for a set that has not been released.');
  process.exit(2);
}

build();
const folder = temporaryFolder();
const server = await startServerProcess();
const site = new Site(server, folder);

function holds(query: string): boolean {
  const database = new Sqlite(join(server.dataDir, 'data.sqlite'), { readonly: true });
  const row = database.prepare(query).get();
  database.close();
  return row !== undefined;
}

await site.addTwins();
await site.addDevices();
const legacy = await site.addLegacyDevice();
await site.visit([20.5, -3, Number.NaN, 21]);
await server.restart();
console.error('Waiting a minute for the sweep that settles history…');
await until('settled history', () => holds("SELECT 1 FROM history WHERE thing = 'site:plain'"), 120_000);
await site.replay(legacy);

// A clean stop moves these from the journal to the trail, where they stay unsettled.
await site.visit([22.25, 23]);
await server.restart();

// These are left in the journal.
await site.visit([24, 30.125]);
await site.call('PUT', '/api/2/things/site:pump/features/motor/properties/rpm', 1450);
await site.call('POST', '/api/fleet/devices/site:rotated/commands', {
  subject: 'wake',
  timeoutMs: 3_600_000,
});
await until('the alert', async () => (await site.call('GET', '/api/fleet/alerts?state=firing')).body.total);
const logins = await site.addLogins();

// The answers come from the server that took the writes, and are kept as text for their 64-bit integers.
const answers: string[] = [];
for (const path of QUESTIONS) answers.push(`  "${path}": ${(await site.call('GET', path)).text}`);
await server.stop('SIGKILL');
const manifest: Manifest = { madeAt: Date.now(), ...logins, legacy };
writeFileSync(join(folder, 'answers.json'), `{\n${answers.join(',\n')}\n}\n`);
writeFileSync(join(folder, 'set.json'), `${JSON.stringify(manifest, null, 2)}\n`);
// Copied before anything opens it again. SQLite rebuilds the files that are left out.
cpSync(server.dataDir, join(folder, 'data'), {
  recursive: true,
  filter: (path) => !/(-shm|lock.*)$/.test(path),
});

const unsettled = `SELECT 1 FROM trails JOIN history_marks ON thing = key
  WHERE collection = 'things' AND key = 'site:plain' AND trails.seq > history_marks.seq`;
if (!holds(unsettled)) throw new Error('The set has no unsettled history.');
if (!holds('SELECT 1 FROM journal, checkpoint WHERE journal.seq > checkpoint.seq')) {
  throw new Error('The set has no journal tail.');
}
const backup = twinseal(['backup', join(folder, 'backup')], server.environment);
if ((await backup.exited) !== 0) throw new Error(backup.stderr);

rmSync(target, { recursive: true, force: true });
cpSync(folder, target, { recursive: true });
console.error(`Made ${target}`);
