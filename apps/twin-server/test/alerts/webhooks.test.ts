import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { useFleet } from '../fleet/support.ts';
import { startReceiver } from '../outbound/receivers.ts';

const fleet = useFleet();

async function addWebhook(status: number) {
  const receiver = await startReceiver(status);
  const created = await fleet.admin.post('/api/fleet/webhooks', { name: 'Ops', url: receiver.url });
  return Object.assign(receiver, { webhook: JSON.parse(created.text) });
}

test('alerts arrive signed and in order, after failures and a restart', async () => {
  const receiver = await addWebhook(503);
  await fleet.register('w:1');
  const condition = { type: 'threshold', feature: 'wind', property: 'speed', direction: 'above', limit: 10 };
  await fleet.admin.post('/api/fleet/alert-rules', {
    name: 'No flying',
    condition,
    webhookId: receiver.webhook.id,
  });
  await fleet.report('w:1', { wind: { speed: 14 } });
  await fleet.report('w:1', { wind: { speed: 3 } });
  await expect
    .poll(async () => (await fleet.read('webhooks')).items)
    .toMatchObject([{ waiting: 2, lastAttempt: { outcome: 'Status 503' } }]);

  await fleet.server.parts.stop();
  receiver.status = 204;
  const [failed] = receiver.requests.splice(0);
  await fleet.server.restart();
  await expect
    .poll(() => receiver.requests.map(({ body }) => JSON.parse(body)))
    .toMatchObject([
      { version: 1, type: 'alert.firing', alert: { ruleName: 'No flying', thingId: 'w:1', value: 14 } },
      { type: 'alert.resolved' },
    ]);
  const { headers, body } = receiver.requests[0]!;
  const key = Buffer.from(receiver.webhook.secret.replace('whsec_', ''), 'base64');
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  expect(headers['webhook-signature']).toBe(
    `v1,${createHmac('sha256', key).update(signed).digest('base64')}`,
  );
  expect(headers['webhook-id']).toBe(failed!.headers['webhook-id']);
});

test('a redirect is not followed', async () => {
  const { webhook, requests } = await addWebhook(307);
  expect((await fleet.admin.post(`/api/fleet/webhooks/${webhook.id}/test`)).body).toMatchObject({
    delivered: false,
  });
  expect(requests).toMatchObject([{ url: '/hook/t0ken' }]);
});

test('only admins set addresses, and nobody reads a token or secret back', async () => {
  const { webhook, url } = await addWebhook(200);
  const operator = await fleet.server.addUser('olga', 'operator');
  expect((await operator.post('/api/fleet/webhooks', { name: 'Mine', url })).status).toBe(403);
  expect((await operator.post(`/api/fleet/webhooks/${webhook.id}/test`)).status).toBe(403);
  expect((await operator.get('/api/fleet/webhooks')).text).not.toContain('127.0.0.1');
  expect(JSON.stringify([await fleet.read('webhooks'), await fleet.read('audit')])).not.toMatch(
    /t0ken|whsec/,
  );
  expect(
    (await fleet.admin.post('/api/fleet/webhooks', { name: 'Bad', url: url.replace('http', 'ftp') })).status,
  ).toBe(400);
  expect((await fleet.admin.delete(`/api/fleet/webhooks/${webhook.id}`)).status).toBe(204);
});

test('a user outside the fleet can neither list a webhook nor send to it', async () => {
  const { webhook } = await addWebhook(200);
  const outsider = await fleet.server.addUser('outsider');
  const rule = { name: 'Noise', condition: { type: 'security' }, webhookId: webhook.id };
  expect(await fleet.read('webhooks', outsider)).toEqual({ items: [] });
  expect((await outsider.post('/api/fleet/alert-rules', rule)).body).toMatchObject({
    error: 'alerts:webhook.notfound',
  });
});
