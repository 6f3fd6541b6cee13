// Makes the stored-data set of a release. See README.md.
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Sqlite from 'better-sqlite3';
import { setup as build } from '../support/build.ts';
import { dump, query, startPostgres } from '../support/postgres.ts';
import { freePort, temporaryFolder, until } from '../support/processes.ts';
import { startServerProcess, twinseal } from '../support/server.ts';
import { addFieldDevices } from './field-devices.ts';
import { addOperations, addSitesAndTypes, questionsAboutOperations } from './operations.ts';
import { addOutputs, questionsAboutOutputs, saveReport } from './outputs.ts';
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
if (!/^v\d+(-postgres)?$/.test(name) || (existsSync(target) && !values.replace)) {
  console.error(
    'Name a new set, such as v2 or v2-postgres. Use --replace only for a set that has not been released.',
  );
  process.exit(2);
}

build();
const folder = temporaryFolder();
const postgres = name.endsWith('-postgres') ? await startPostgres() : undefined;
const [url, masterKey] = [await postgres?.createDatabase(), randomBytes(32).toString('hex')];
const clockBehind = (minutes: number) => ({
  NODE_OPTIONS: `--import ${new URL('clock.mjs', import.meta.url)}`,
  CLOCK_STARTS_AT: String(Date.now() - minutes * 60_000),
});
const server = await startServerProcess({
  ...clockBehind(12),
  // No mail is due while the set is made.
  TWINSEAL_SMTP_URL: `smtp://127.0.0.1:${await freePort()}`,
  TWINSEAL_MAIL_FROM: 'twinseal@example.org',
  ...(url && { TWINSEAL_DATABASE_URL: url, TWINSEAL_MASTER_KEY: masterKey }),
});
const site = new Site(server, folder);

async function holds(sql: string): Promise<boolean> {
  if (url) return (await query(`${url}?options=-csearch_path=twinseal_data`, sql)).length > 0;
  const database = new Sqlite(join(server.dataDir, 'data.sqlite'), { readonly: true });
  const row = database.prepare(sql).get();
  database.close();
  return row !== undefined;
}

/** Starts again some minutes later, by when the changes so far are due to move to their trails. */
async function restartLater(minutesBehind: number): Promise<void> {
  await server.stop();
  const stoppedAt = Date.now() - (minutesBehind + 6) * 60_000;
  await server.start(clockBehind(minutesBehind));
  const recent = `SELECT 1 FROM trails WHERE key = 'site:plain' AND last_at > ${stoppedAt - 60_000}`;
  await until('the trail', () => holds(recent));
}

await site.addTwins();
await site.addDevices();
await addSitesAndTypes(site);
const operations = await addOperations(site);
const outputs = await addOutputs(site);
const legacy = await site.addLegacyDevice();
await site.visit([20.5, -3, Number.NaN, 21]);
await restartLater(6);
if (url) {
  // There the trail is filed too late for the sweep that follows a start.
  await server.stop();
  await server.start(clockBehind(5));
}
console.error('Waiting a minute for the sweep that settles history…');
await until('settled history', () => holds("SELECT 1 FROM history WHERE thing = 'site:plain'"), 120_000);
await site.replay(legacy);

// These move from the journal to the trail, where they stay unsettled.
await site.visit([22.25, 23]);
await restartLater(0);

// These are left in the journal.
await addFieldDevices(site);
await site.visit([24, 30.125]);
await site.call('PUT', '/api/2/things/site:pump/features/motor/properties/rpm', 1450);
await site.call('POST', '/api/fleet/devices/site:rotated/commands', {
  subject: 'wake',
  timeoutMs: 3_600_000,
});
const alerts = '/api/fleet/alerts?state=firing&thingId=site:plain';
await until('the alert', async () => (await site.call('GET', alerts)).body.total);
await saveReport(site);
const logins = await site.addLogins();

// The answers come from the server that took the writes, and are kept as text for their 64-bit integers.
const answers: string[] = [];
for (const path of [...QUESTIONS, ...questionsAboutOperations(operations), ...questionsAboutOutputs(outputs)])
  answers.push(`  "${path}": ${(await site.call('GET', path)).text}`);
await server.stop('SIGKILL');
const manifest: Manifest = { madeAt: Date.now(), ...logins, legacy, operations, outputs };
writeFileSync(join(folder, 'answers.json'), `{\n${answers.join(',\n')}\n}\n`);
writeFileSync(join(folder, 'set.json'), `${JSON.stringify(manifest, null, 2)}\n`);
if (url) {
  writeFileSync(join(folder, 'database.sql'), dump(url));
  writeFileSync(join(folder, 'master.key'), masterKey);
} else {
  // Copied before anything opens it again. SQLite rebuilds the files that are left out.
  cpSync(server.dataDir, join(folder, 'data'), {
    recursive: true,
    filter: (path) => !/(-shm|lock.*)$/.test(path),
  });
}

const unsettled = `SELECT 1 FROM trails JOIN history_marks ON thing = key
  WHERE collection = 'things' AND key = 'site:plain' AND trails.seq > history_marks.seq`;
if (!(await holds(unsettled))) throw new Error('The set has no unsettled history.');
const unfiled = url
  ? 'SELECT 1 FROM changes JOIN filings USING (part) WHERE seq > filed'
  : 'SELECT 1 FROM journal, checkpoint WHERE journal.seq > checkpoint.seq';
if (!(await holds(unfiled))) throw new Error('The set has no changes that are still to be filed.');
const backup = twinseal(['backup', join(folder, 'backup')], server.environment);
if ((await backup.exited) !== 0) throw new Error(backup.stderr);

await postgres?.stop();

rmSync(target, { recursive: true, force: true });
cpSync(folder, target, { recursive: true });
console.error(`Made ${target}`);
