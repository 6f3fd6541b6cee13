import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startMosquitto } from '../../../../e2e/support/brokers.ts';
import { needs } from '../../../../e2e/support/tools.ts';
import { online, register } from '../link/support.ts';
import { openSocket } from '../streams/readers.ts';
import { startTestServer } from '../support/server.ts';
import { connect, listen, setAttribute, source, target } from './support.ts';

const server = await startTestServer();
afterAll(() => server.stop());
const { admin } = server;
const THINGS = '/api/2/things';
const WEAK = { status: 200, headers: { 'ditto-weak-ack': true } };

/** `answer` gives the status, the body and its type. */
async function httpPush(answer) {
  const hook = createServer(async (request, response) => {
    const [status, body, type = 'application/json'] = answer(await json(request));
    response.writeHead(status, { 'content-type': type }).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(hook, 'listening');
  onTestFinished(() => void hook.close().closeAllConnections());
  return { connectionType: 'http-push', uri: `http://127.0.0.1:${hook.address().port}` };
}

test("an HTTP target's answer is its acknowledgement, and what it filters out gets a weak one", async () => {
  await admin.put(`${THINGS}/filed:t`, {});
  const statuses = [201, 503, 200];
  const issuing = { issuedAcknowledgementLabel: '{{connection:id}}:filed' };
  const squatter = await openSocket(server.url, admin.headers, '?declared-acks=erp:filed');
  const connection = await connect(admin, 'erp', {
    ...(await httpPush(({ value }) => [statuses.shift(), { filed: value }])),
    targets: [target('filed', 'POST:/', issuing, '&filter=exists(attributes/a)')],
  });
  const write = (name, value) =>
    admin.put(`${THINGS}/filed:t/attributes/${name}?requested-acks=twin-persisted,erp:filed`, value);
  expect((await write('a', 1)).body['erp:filed']).toMatchObject({
    status: 201,
    payload: { filed: 1 },
    headers: { 'ditto-connection-id': 'erp', 'entity-revision': 2 },
  });
  expect(await write('a', 2)).toMatchObject({ status: 424, body: { 'erp:filed': { status: 503 } } });
  expect((await write('b', 3)).body['erp:filed']).toMatchObject(WEAK);
  await expect.poll(() => statuses).toEqual([]);

  expect((await squatter.next()).status).toBe(409);
  await connection.command('closeConnection');
  const impostor = await openSocket(server.url, admin.headers, '?declared-acks=erp:filed');
  expect((await impostor.next()).status).toBe(409);
});

test('with the label live-response, an HTTP target answers messages', async () => {
  await admin.put(`${THINGS}/asked:t`, {});
  const inProtocol = (frame) => [
    200,
    { ...frame, status: 409, value: 'busy' },
    'application/vnd.eclipse.ditto+json',
  ];
  await connect(admin, 'answers', {
    ...(await httpPush((frame) => (frame.value === 1 ? [200, 'plain'] : inProtocol(frame)))),
    targets: [
      target('', 'POST:/', {
        topics: ['_/_/things/live/messages'],
        issuedAcknowledgementLabel: 'live-response',
      }),
    ],
  });
  const ask = (value) => admin.post(`${THINGS}/asked:t/inbox/messages/ask`, value);
  expect(await ask(1)).toMatchObject({ status: 200, body: 'plain' });
  expect(await ask(2)).toMatchObject({ status: 409, body: 'busy' });
});

describe.runIf(needs('mosquitto'))('over MQTT', () => {
  let broker;
  let mqtt;

  beforeAll(async () => {
    broker = await startMosquitto();
    mqtt = { connectionType: 'mqtt', uri: broker.url };
  });
  afterAll(() => broker.stop());

  test('a target asks for what a source has declared, and the receiver acknowledges there', async () => {
    for (const id of ['both:t', 'other:t']) await admin.put(`${THINGS}/${id}`, {});
    const receiver = await listen(broker.url, 'both/out');
    await connect(admin, 'both', {
      ...mqtt,
      sources: [source('both/in', { declaredAcks: ['{{connection:id}}:done'] })],
      targets: [target('both', 'both/out', { issuedAcknowledgementLabel: 'both:sent' })],
    });
    const write = (id) => admin.put(`${THINGS}/${id}/attributes/a?requested-acks=both:sent,both:done`, 1);
    const written = write('both:t');
    await expect.poll(() => receiver.json()[0]?.headers['requested-acks']).toEqual(['both:done']);
    const [{ headers }] = receiver.json();
    const ack = { topic: 'both/t/things/twin/acks/both:done', headers, path: '/', status: 200, value: 'ok' };
    await receiver.publish('both/in', JSON.stringify(ack));
    expect((await written).body).toMatchObject({
      'both:sent': { status: 200 },
      'both:done': { payload: 'ok' },
    });
    expect((await write('other:t')).body).toMatchObject({ 'both:sent': WEAK, 'both:done': WEAK });
  });

  test('a source has a message delivered again until its own requests are acknowledged', async () => {
    await admin.put(`${THINGS}/again:t`, {});
    const auditor = await openSocket(server.url, admin.headers, '?declared-acks=audit');
    onTestFinished(auditor.close);
    await auditor.ask('START-SEND-EVENTS?namespaces=again');
    const sender = await listen(broker.url, 'again/replies');
    const acknowledgementRequests = {
      includes: ['twin-persisted', 'audit'],
      filter: "fn:filter(header:mqtt.qos,'ne','0')",
    };
    const replyTarget = { address: 'again/replies', expectedResponseTypes: ['response'] };
    await connect(admin, 'again', {
      ...mqtt,
      sources: [source('again/in', { acknowledgementRequests, replyTarget })],
    });

    await sender.publish('again/in', setAttribute('again:t', 'a', 1));
    for (const status of [503, 200]) {
      const { headers, value } = await auditor.next();
      expect([value, headers['requested-acks']]).toEqual([1, ['audit']]);
      auditor.send({ topic: 'again/t/things/twin/acks/audit', headers, path: '/', status });
    }
    await expect.poll(sender.json).toMatchObject([{ topic: 'again/t/things/twin/acks', status: 200 }]);

    await sender.publish('again/in', setAttribute('again:t', 'a', 2), { qos: 0 });
    expect((await auditor.next()).headers['requested-acks']).toEqual([]);
  });

  test('a command for a device that waited at the broker runs nothing, and a write is still stored', async () => {
    const received = [];
    await online(await register(server, 'late:valve'), {
      onCommand: ({ payload }) => void received.push(payload),
    });
    const sender = await listen(broker.url, 'late/replies');
    const connection = await connect(admin, 'late', {
      ...mqtt,
      sources: [source('late/in', { replyTarget: { address: 'late/replies' } })],
    });
    const open = (value) =>
      JSON.stringify({ topic: 'late/valve/things/live/messages/open', path: '/inbox/messages/open', value });
    await connection.command('closeConnection');
    // More than the broker sends at once, so that the last come after the subscription is confirmed.
    for (let count = 0; count < 50; count++) await sender.publish('late/in', open('stale'));
    await sender.publish('late/in', setAttribute('late:valve', 'a', 1));
    await connection.command('openConnection');
    await expect.poll(async () => (await admin.get(`${THINGS}/late:valve/attributes/a`)).body).toBe(1);
    expect(await connection.log()).toContainEqual(expect.stringMatching(/waited at the broker/));
    await expect
      .poll(async () => {
        if (received.length === 0) await sender.publish('late/in', open('fresh'));
        return [...new Set(received)];
      })
      .toEqual(['fresh']);
  });

  test('announcements go to the targets of their subject, also those made while it was closed', async () => {
    const receiver = await listen(broker.url, 'told/#');
    const topics = ['_/_/policies/announcements', '_/_/connections/announcements'];
    const connection = await connect(admin, 'told', {
      ...mqtt,
      targets: [
        target('', 'told/{{ entity:name }}', { topics, authorizationContext: ['integration:erp'] }),
        target('', 'told/wrongly', { topics: topics.slice(0, 1) }),
      ],
    });
    await connection.command('closeConnection');
    await admin.put(`${THINGS}/told:policy`, {});
    const entry = '/api/2/policies/told:policy/entries/erp';
    await admin.put(entry, {
      subjects: { 'integration:erp': { type: 'erp', announcement: { whenDeleted: true } } },
      resources: {},
    });
    await admin.delete(entry);
    await connection.command('openConnection');
    const opened = {
      topic: '_/told/connections/announcements/opened',
      value: { openedAt: expect.any(String) },
    };
    await expect.poll(receiver.json).toMatchObject([
      opened,
      { topic: '_/told/connections/announcements/closed', value: { closedAt: expect.any(String) } },
      opened,
      {
        topic: 'told/policy/policies/announcements/subjectDeletion',
        value: { subjectIds: ['integration:erp'] },
      },
    ]);
    expect(receiver.heard.at(-1).topic).toBe('told/policy');
  });
});
