import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { partitionOf } from '@twinseal/envelope';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { linkStatuses } from '../../src/core/devices/link-status.ts';
import { makePrincipal } from '../../src/core/identity/principal.ts';
import { provisionTwin } from '../../src/core/twins/provision.ts';
import { KEPT_PER_DEVICE, MAX_OPEN_PER_DEVICE } from '../../src/link/commands/commands.ts';
import { OpenCommands } from '../../src/link/commands/open-commands.ts';
import { commandRecords } from '../../src/link/commands/record.ts';
import { storageUnavailable } from '../../src/storage/contract/database.ts';
import { collect } from '../../src/storage/contract/scan.ts';
import { grant, online, register } from '../link/support.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const admin = makePrincipal('admin', 'admin');
const pathOf = (thingId: string) => `/api/fleet/devices/${thingId}/commands`;
const log = async (thingId: string, client = server.admin) =>
  JSON.parse((await client.get(pathOf(thingId))).text).items;

async function run(thingId: string, subject: string, more: object = {}) {
  const { id } = await server.parts.commands.send(admin, thingId, { subject, ...more });
  return server.parts.commands.outcome(id);
}

test('a command is on disk as sent before the device has it, and ends with the reply', async () => {
  const states: unknown[] = [];
  await online(await register(server, 'commands:lamp'), {
    async onCommand({ subject, feature, payload }) {
      states.push((await log('commands:lamp'))[0].state);
      return subject === 'led' ? { payload: [feature, payload] } : { status: 404 };
    },
  });
  const payload = { on: true, serial: 2n ** 62n + 1n };
  expect(await run('commands:lamp', 'led', { feature: 'light', payload })).toMatchObject({
    state: 'acknowledged',
    status: 200,
    reply: ['light', payload],
  });
  expect(await run('commands:lamp', 'dance')).toMatchObject({ state: 'failed', status: 404 });
  expect(states).toEqual(['sent', 'sent']);
});

test('commands wait for an absent device, in order, and those past their deadline never run', async () => {
  const bundle = await register(server, 'commands:away');
  expect(await run('commands:away', 'late', { timeoutMs: 1 })).toMatchObject({ state: 'expired' });
  for (const subject of ['one', 'two', 'three'])
    await server.admin.post(pathOf('commands:away'), { subject });
  const ran: string[] = [];
  await online(bundle, { onCommand: ({ subject }) => void ran.push(subject) });
  await expect.poll(() => ran).toEqual(['one', 'two', 'three']);
});

test('the queue and the log of a device are bounded', async () => {
  const bundle = await register(server, 'commands:busy');
  const send = () => server.admin.post(pathOf('commands:busy'), { subject: 'ping' });
  const answers = await Promise.all(Array.from({ length: MAX_OPEN_PER_DEVICE + 3 }, send));
  expect(answers.filter(({ status }) => status === 429)).toHaveLength(3);

  await online(bundle, { onCommand: () => undefined });
  await expect.poll(async () => (await log('commands:busy'))[0].state).toBe('acknowledged');
  for (let count = 0; count < KEPT_PER_DEVICE; count++) await run('commands:busy', 'ping');
  const stored = (await collect(server.parts.data, commandRecords, {})).filter(
    ({ value }) => value.thingId === 'commands:busy',
  );
  expect(stored).toHaveLength(KEPT_PER_DEVICE);
});

test('the policy decides who sends and who reads each subject, and sending is audited', async () => {
  await register(server, 'commands:guarded');
  const path = pathOf('commands:guarded');
  const [fitter, viewer] = [await server.addUser('fitter'), await server.addUser('watcher', 'viewer')];
  await server.admin.post(path, { subject: 'unlock', payload: '1234' });
  expect((await fitter.post(path, { subject: 'led' })).status).toBe(404);
  expect((await viewer.post(path, { subject: 'led' })).status).toBe(403);

  await grant(server, 'commands:guarded', 'fitter', {
    'thing:/': ['READ'],
    'message:/inbox/messages/led': ['WRITE'],
  });
  expect((await fitter.post(path, { subject: 'unlock' })).status).toBe(403);
  expect((await fitter.post(path, { subject: 'led' })).status).toBe(202);
  expect(await log('commands:guarded', fitter)).toMatchObject([{ subject: 'led', by: 'local:fitter' }]);
  expect(
    (await server.admin.get('/api/fleet/audit?thingId=commands:guarded&action=command')).body,
  ).toMatchObject({
    items: [{ actor: 'local:fitter', target: 'led' }, { target: 'unlock' }],
  });
});

test.each([
  [{ subject: '' }, 400],
  [{ subject: 'a\nb' }, 400],
  [{ subject: 'a', feature: 'a/b' }, 400],
  [{ subject: 'a', timeoutMs: 0 }, 400],
  [{ subject: 'a', payload: 'x'.repeat(4000) }, 413],
])('a bad command is refused: %#', async (body, status) => {
  await server.admin.post('/api/fleet/devices', { thingId: 'commands:strict' });
  expect((await server.admin.post(pathOf('commands:strict'), body)).status).toBe(status);
  expect(await log('commands:strict')).toEqual([]);
});

test('a thing without a working device takes no commands', async () => {
  await server.admin.put('/api/2/things/commands:plain', {});
  expect((await server.admin.post(pathOf('commands:plain'), { subject: 'led' })).status).toBe(409);
  await register(server, 'commands:revoked');
  const waiting = run('commands:revoked', 'led');
  await server.admin.post('/api/fleet/devices/commands:revoked/revoke');
  expect(await waiting).toMatchObject({ state: 'failed' });
  expect((await server.admin.post(pathOf('commands:revoked'), { subject: 'led' })).status).toBe(409);
});

test("a new thing does not inherit a deleted one's commands", async () => {
  await register(server, 'commands:reused');
  await server.admin.post(pathOf('commands:reused'), { subject: 'unlock' });
  await server.admin.delete('/api/2/things/commands:reused');
  await register(server, 'commands:reused');
  expect(await log('commands:reused')).toEqual([]);
});

test('a deletion leaves the next thing of that id alone, even in the same commit', async () => {
  const { data, commands, deletion } = server.parts;
  const thingId = 'commands:successor';
  await register(server, thingId);
  await server.admin.post(pathOf(thingId), { subject: 'old' });
  await data.transact((transaction) => {
    deletion.removeTwin(transaction, thingId, admin.subject);
    provisionTwin(transaction, admin, thingId);
    commands.queue(transaction, admin, thingId, { subject: 'new' });
    transaction.write(linkStatuses, thingId, { sessionAt: transaction.now });
  });
  expect(await log(thingId)).toMatchObject([{ subject: 'new' }]);
  expect(await data.read((reader) => reader.get(linkStatuses, thingId))).toBeDefined();
});

test('a restart leaves a command without a reply unknown, and a queued one waits and runs once', async () => {
  const started: string[] = [];
  const never = new Promise<undefined>(() => {});
  const device = await online(await register(server, 'commands:restarted'), {
    onCommand: ({ subject }) => (started.push(subject) > 1 ? undefined : never),
  });
  for (const subject of ['sent', 'queued'])
    await server.admin.post(pathOf('commands:restarted'), { subject });
  await expect.poll(() => started).toEqual(['sent']);
  await server.restart({ mqttPort: Number(new URL(server.parts.transport.localAccess.url).port) });
  await device.flush();

  await run('commands:restarted', 'new');
  await expect
    .poll(() => log('commands:restarted'))
    .toMatchObject(['acknowledged', 'acknowledged', 'unknown'].map((state) => ({ state })));
  expect(started).toEqual(['sent', 'queued', 'new']);
});

test('a command that has run does not run again from a data file that is copied back', async () => {
  const site = await startTestServer({ databaseUrl: undefined });
  const [file, copy] = ['data.sqlite', 'copy'].map((name) => join(site.settings.dataDir, name));
  const mqttPort = Number(new URL(site.parts.transport.localAccess.url).port);
  const bundle = await register(site, 'commands:copied');
  const states = async () =>
    (await site.admin.get(pathOf('commands:copied'))).body.items.map(({ state }) => state);
  await site.admin.post(pathOf('commands:copied'), { subject: 'once', timeoutMs: 3_600_000 });
  await site.restart({ mqttPort }, () => copyFileSync(file, copy));
  expect(await states()).toEqual(['queued']);

  let runs = 0;
  const device = await online(bundle, { onCommand: () => void runs++ });
  await expect.poll(states).toEqual(['acknowledged']);
  await site.restart({ mqttPort }, () => copyFileSync(copy, file));
  await device.flush();
  expect([await states(), runs]).toEqual([['unknown'], 1]);
  await device.close();
  await site.stop();
});

test('a command whose mark as sent was stored, though the answer was lost, still runs once', async () => {
  const { data } = server.parts;
  const transact = data.transact.bind(data);
  let [runs, lost] = [0, 0];
  await online(await register(server, 'commands:unanswered'), { onCommand: () => void runs++ });
  data.transact = async (work, options) => {
    const result = await transact(work, options);
    const stored = result?.id && (await data.read((reader) => reader.get(commandRecords, result.id)));
    const isMark = stored?.subject === 'once' && stored.state === 'sent';
    if (isMark && lost++ === 0) throw storageUnavailable('the connection broke');
    return result;
  };
  const outcome = await run('commands:unanswered', 'once').finally(() => delete data.transact);
  expect([outcome.state, runs, lost > 0]).toEqual(['acknowledged', 1, true]);
});

test('a partition that is lost and regained while its commands are read is read again', async () => {
  const bundle = await register(server, 'commands:regained');
  await server.admin.post(pathOf('commands:regained'), { subject: 'waiting' });
  const partition = partitionOf(bundle.handle);
  let handOver: (gained: number[], lost: number[]) => void;
  const cluster = { partitions: new Set([partition]), onHandover: (listener) => (handOver = listener) };
  const open = new OpenCommands({ data: server.parts.data, cluster });
  const reading = open.readGained();
  handOver([], [partition]);
  handOver([partition], []);
  await reading;
  expect(await open.readGained()).toContain(bundle.handle);
  expect([...open.of(bundle.handle)]).toMatchObject([{ subject: 'waiting' }]);
});
