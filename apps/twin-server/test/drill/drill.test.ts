import { ServerEnd } from '@twinseal/envelope';
import { expect, onTestFinished, test, vi } from 'vitest';
import { drillRecords } from '../../src/tools/drill/record.ts';
import { startTestServer } from '../support/server.ts';

async function startServer() {
  const server = await startTestServer();
  onTestFinished(() => server.stop());
  return server;
}

test('the drill sees five attacks refused, and keeps its proof but not its device', async () => {
  const server = await startServer();
  const viewer = await server.addUser('watcher', 'viewer');
  expect((await viewer.post('/api/fleet/drill')).status).toBe(403);
  for (const condition of [{ type: 'security' }, { type: 'silence', forSeconds: 1 }]) {
    const rule = await server.admin.post('/api/fleet/alert-rules', { name: condition.type, condition });
    expect(rule.status, rule.text).toBe(201);
  }
  const answers = await Promise.all([
    server.admin.post('/api/fleet/drill'),
    server.admin.post('/api/fleet/drill'),
  ]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);

  const report = JSON.parse(answers.find(({ status }) => status === 200)!.text);
  expect(report).toMatchObject({
    passed: true,
    attacks: [
      { attack: 'replayed', verdict: 'replay', hex: report.honest.hex },
      { attack: 'forged', verdict: 'auth-failure' },
      { attack: 'reflected', verdict: 'auth-failure' },
      { attack: 'altered', verdict: 'auth-failure' },
      { attack: 'held-back', verdict: 'expired', refusedBy: 'device' },
    ],
  });
  expect((await server.admin.get(`/api/2/things/${report.thingId}`)).status).toBe(404);
  expect(await server.parts.registry.find(report.thingId)).toBeUndefined();
  const untouched = { revision: 2, features: { door: { properties: { open: false } } } };
  expect(report.twin).toEqual({ before: untouched, after: untouched });
  expect((await server.admin.get('/api/fleet/alerts?history=true')).body).toMatchObject({ items: [] });
  expect((await server.admin.get('/metrics')).text).not.toContain('twinseal_security_events_total{');

  await server.restart();
  expect((await viewer.get('/api/fleet/drills')).body).toMatchObject({
    items: [{ state: 'passed', report }],
  });
  const marked = { thingId: report.thingId, drill: true, open: false };
  expect((await viewer.get('/api/fleet/events?loud=true')).body).toMatchObject({
    items: [
      { kind: 'auth-failure', count: 3, ...marked },
      { kind: 'replay', count: 1, ...marked },
    ],
  });
  expect((await (await server.addUser('guest')).get('/api/fleet/drills')).body).toEqual({ items: [] });
  expect((await server.admin.get('/api/fleet/audit?action=drill')).body).toMatchObject({
    items: [{ detail: { passed: true } }],
  });
});

test('the drill fails against a server that lets a replay pass without a word', async () => {
  const seen = new Set<string>();
  const { receive } = ServerEnd.prototype;
  const careless = vi.spyOn(ServerEnd.prototype, 'receive').mockImplementation(function (
    this: unknown,
    handle,
    frame,
  ) {
    const isCopy = seen.has(frame.join());
    seen.add(frame.join());
    return isCopy ? undefined : receive.call(this, handle, frame);
  });
  onTestFinished(() => careless.mockRestore());
  const report = JSON.parse((await (await startServer()).admin.post('/api/fleet/drill')).text);
  expect(report.passed).toBe(false);
  expect(report.attacks[0]).toMatchObject({ attack: 'replayed', refused: false, verdict: 'none' });
});

test('a start removes the device that a crash left in the middle of a drill', async () => {
  const server = await startServer();
  const drill = {
    id: 'a1',
    thingId: 'twinseal.drill:a1',
    by: 'admin',
    startedAt: Date.now(),
    aliveAt: Date.now(),
  };
  await server.parts.data.transact((transaction) => transaction.write(drillRecords, drill.id, drill));
  expect((await server.admin.post('/api/fleet/devices', { thingId: drill.thingId })).status).toBe(201);
  await server.restart();
  await expect
    .poll(async () => (await server.admin.get('/api/fleet/drills')).body)
    .toMatchObject({ items: [{ state: 'interrupted' }] });
  expect((await server.admin.get(`/api/2/things/${drill.thingId}`)).status).toBe(404);
  expect(await server.parts.registry.find(drill.thingId)).toBeUndefined();
});
