import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryFolder } from '../../support/processes.ts';
import { type ServerProcess, twinseal } from '../../support/server.ts';
import { check } from '../figures.ts';
import { type Abuse, expectStatus } from './case.ts';

const THINGS = '/api/2/things';
const JSON_TYPE = { 'content-type': 'application/json' };

async function sendLine(bundlePath: string, line: string): Promise<number | null> {
  const device = twinseal(['device', 'run', bundlePath, '--timeout', '20']);
  device.child.stdin.end(line);
  return device.exited;
}

async function overreach({ admin, addUser, register, url }: ServerProcess): Promise<void> {
  const [operator, viewer] = [await addUser('operator', 'operator'), await addUser('viewer', 'viewer')];
  await register('odd:revoked');
  const stream = await fetch(url + THINGS, { headers: { ...viewer.headers, accept: 'text/event-stream' } });
  const drained = stream.body?.pipeTo(new WritableStream()).catch(() => undefined);
  await expectStatus(operator.put(`${THINGS}/odd:bait`, {}), 201);
  const subjects = { 'local:viewer': { type: 'user', expiry: new Date(Date.now() + 3000).toISOString() } };
  await expectStatus(operator.put('/api/2/policies/odd:bait/entries/bait', { subjects, resources: {} }), 201);
  check((await Promise.race([drained, sleep(4500, true)])) === true, "a stranger's policy closed a stream");

  await admin.post('/api/fleet/devices/odd:revoked/revoke');
  await expectStatus(
    operator.post('/api/fleet/legacy-devices', { thingId: 'odd:revoked', key: '0'.repeat(32) }),
    403,
  );
  const { text } = await admin.post('/api/fleet/users', { name: 'weak', password: 'abcd' });
  check(JSON.parse(text).weakPassword, 'a weak password drew no warning');
}

async function oddText({ admin, register, url }: ServerProcess): Promise<void> {
  for (const half of ['d83d', 'd83e'])
    await expectStatus(admin.post('/api/fleet/devices', `{"thingId":"p:x\\u${half}"}`, JSON_TYPE), 400);
  const { path } = await register('odd:text', { attributes: { name: 'Gießerei Mu\u0308hle' } });
  await expectStatus(admin.get('/api/fleet/history/odd:text/f/%00'), 200, 400, 404);
  check((await sendLine(path, '{"f":{"température":2.5e19}}')) === 0, 'an ordinary reading failed');
  check((await sendLine(path, '{"f":{"km/h":1}}')) === 1, 'a reading was left out in silence');
  const twin = await admin.get(`${THINGS}/odd:text`);
  check(twin.text.includes('température'), 'a reading was dropped');
  await expectStatus(admin.put(`${THINGS}/odd:text`, twin.text, JSON_TYPE), 204);

  const file = 'thingId,Größe,floor\na:b,"Pump, north" ,3\n';
  await expectStatus(
    admin.post('/api/fleet/devices/import?numberColumns=floor', file, { 'content-type': 'text/csv' }),
    201,
  );
  for (const filter of [
    'and(eq(attributes/größe,"Pump, north"),gt(attributes/floor,2))',
    'ilike(attributes/name,"GIESSEREI*")',
    'ilike(attributes/name,"*mühle")',
  ]) {
    const { body } = await admin.get(`/api/2/search/things/count?filter=${encodeURIComponent(filter)}`);
    check(body === 1, `${filter} found ${body} things`);
  }

  check((await fetch(url + THINGS, { method: 'POST', headers: admin.headers })).status === 415, 'no 415');
  const entries = { owner: { subjects: { '{{ no:such }}': { type: 'user' } }, resources: {} } };
  const { text } = await admin.put('/api/2/policies/odd:placeholder', { entries });
  check(text.includes('placeholder:placeholder.notresolvable'), text);
}

const oddInput: Abuse = {
  title: 'Odd text and numbers, overreach, and lost files',
  prepare: async (server) => async () => {
    await overreach(server);
    await oddText(server);
  },
  async verify(server) {
    const backup = join(temporaryFolder(), 'backup');
    check((await twinseal(['backup', backup], server.environment).exited) === 0, 'the backup failed');
    await server.admin.put(`${THINGS}/odd:last`, {});
    await server.stop('SIGKILL');
    rmSync(join(server.dataDir, 'data.sqlite-wal'));
    await server.start();
    check(server.process.stderr.includes('lacks its last'), 'a lost -wal file went unmentioned');
    await server.stop();
    rmSync(join(server.dataDir, 'vault.sqlite'));
    const start = twinseal(['serve'], server.environment);
    check(
      (await Promise.race([start.exited, sleep(30_000, 0, { ref: false })])) === 1,
      'it started without its vault',
    );
  },
};

/** Inputs that cost little, and must get the right answer. */
export const INPUT = { oddInput };
