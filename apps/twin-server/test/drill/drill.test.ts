import { ServerEnd } from '@twinseal/envelope';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startTestServer } from '../support/server.ts';

async function startServer() {
  const server = await startTestServer();
  onTestFinished(() => server.stop());
  return server;
}

test('the drill sees five attacks refused, and leaves only an audit entry', async () => {
  const server = await startServer();
  const viewer = await server.addUser('watcher', 'viewer');
  expect((await viewer.post('/api/fleet/drill')).status).toBe(403);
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
  expect((await server.admin.get('/api/fleet/events')).body).toMatchObject({ items: [] });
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
