import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { clock } from '../../src/base/time/clock.ts';
import { announcementPlans, announcements } from '../../src/core/policies/announcements.ts';
import { online, register } from '../link/support.ts';
import { policyWith, startWithAliceAndBob } from '../streams/cast.ts';
import { openSocket } from '../streams/readers.ts';
import { setTime } from '../support/time.ts';

const THINGS = '/api/2/things';
const { server, alice, bob } = await startWithAliceAndBob();

async function subscriber(user, labels: string, ...controls: string[]) {
  const socket = await openSocket(server.url, user.headers, `?declared-acks=${labels}`);
  onTestFinished(socket.close);
  for (const control of controls) expect(await socket.ask(control)).toMatch(/:ACK$/);
  return socket;
}

function ackFor({ topic, headers }, status = 200, value?: unknown) {
  const [start] = /^.*?\/(?:things\/\w+|policies)/.exec(topic)!;
  const own = { 'correlation-id': headers['correlation-id'] };
  return { topic: `${start}/acks/${headers['requested-acks'][0]}`, headers: own, path: '/', status, value };
}

describe('custom acknowledgements', () => {
  test('they go as Ditto was recorded', async () => {
    const text = readFileSync(
      new URL('../../../../e2e/ditto/fixtures/acknowledgements.json', import.meta.url),
      'utf8',
    )
      .replaceAll('{{ns}}', 'recorded')
      .replaceAll('{{run}}', '1')
      .replaceAll('"3s"', '"1s"')
      .replace(/\{\{(\w+)\}\}/g, 'local:$1');
    const varies = (key, value) => ['etag', 'timestamp'].includes(key) || value === '<any>';
    const steps = JSON.parse(text, (key, value) => (varies(key, value) ? expect.any(String) : value));
    const withoutWords = (json) =>
      JSON.parse(
        JSON.stringify(json, (key, value) => (['message', 'description'].includes(key) ? undefined : value)),
      );
    const sockets = new Map();
    let answered = Promise.resolve();

    for (const { http, answer, wsOpen, wsSend, wsReceive, wsClosed, socket } of steps) {
      if (http || wsOpen) await answered;
      if (http) {
        answered = alice.call(http.method, http.path, http.body, http.headers).then(({ status, body }) => {
          expect({ status, body: withoutWords(body) }).toEqual(answer);
        });
      } else if (wsOpen) {
        const { headers } = { alice, bob }[wsOpen.as];
        sockets.set(socket, await openSocket(server.url, headers, wsOpen.path.replace('/ws/2', '')));
        onTestFinished(sockets.get(socket).close);
      } else if (wsSend) sockets.get(socket).send(wsSend);
      else if (wsReceive) expect(withoutWords(await sockets.get(socket).next())).toEqual(wsReceive);
      else expect(await sockets.get(socket).closed).toBe(wsClosed.code);
    }
  });

  test('each subscriber is asked for its own, and a creation keeps its location', async () => {
    const one = await subscriber(alice, 'filed', 'START-SEND-EVENTS');
    const other = await subscriber(alice, 'mailed,unasked', 'START-SEND-EVENTS');
    const created = alice.put(`${THINGS}/acks:new?requested-acks=twin-persisted,filed,mailed`, {});
    const events = [await one.next(), await other.next()];
    expect(events.map(({ headers }) => headers['requested-acks'])).toEqual([['filed'], ['mailed']]);
    one.send(ackFor(events[0], 204));
    one.send(ackFor(events[0], 500));
    await one.rest();
    other.send(ackFor(events[1], 200, 'sent'));
    expect((await created).body).toMatchObject({
      'twin-persisted': { status: 201, headers: { location: `${server.url}${THINGS}/acks:new` } },
      filed: { status: 204 },
      mailed: { payload: 'sent' },
    });
  });

  test('they are weak from one who does not listen or may not read, and a refused write waits for none', async () => {
    await alice.put(`${THINGS}/acks:weak`, { _policy: policyWith({}) });
    const sockets = [await subscriber(alice, 'deaf'), await subscriber(bob, 'blind', 'START-SEND-EVENTS')];
    const weak = { status: 200, headers: { 'ditto-weak-ack': true } };
    const asking = { 'requested-acks': 'deaf,blind' };
    expect((await bob.put(`${THINGS}/acks:weak/attributes/a`, 1, asking)).status).toBe(403);
    expect((await alice.put(`${THINGS}/acks:weak/attributes/a`, 1, asking)).body).toMatchObject({
      deaf: weak,
      blind: weak,
    });
    const quiet = { ...asking, 'response-required': 'false' };
    expect((await alice.post(`${THINGS}/acks:weak/inbox/messages/hello`, 1, quiet)).status).toBe(202);
    expect((await alice.delete(`${THINGS}/acks:weak`, asking)).status).toBe(200);
    for (const socket of sockets) expect(await socket.rest()).toEqual([]);
  });

  test("a message to a device gathers the device's reply and a listener's acknowledgement", async () => {
    await online(await register(server, 'acks:led'), { onCommand: () => ({ payload: 'lit' }) });
    const logger = await subscriber(server.admin, 'logged', 'START-SEND-MESSAGES');
    const sent = server.admin.post(`${THINGS}/acks:led/inbox/messages/led?requested-acks=logged`, true);
    logger.send(ackFor(await logger.next(), 503));
    expect(await sent).toMatchObject({
      status: 424,
      body: { 'live-response': { status: 200, payload: 'lit' }, logged: { status: 503 } },
    });
  });

  test('a live command over a WebSocket that is acknowledged and not answered', async () => {
    await alice.put(`${THINGS}/acks:live`, {});
    const listener = await subscriber(alice, 'heard', 'START-SEND-LIVE-COMMANDS');
    const sender = await subscriber(alice, '');
    const headers = { 'requested-acks': ['heard'], timeout: '1s' };
    const command = { topic: 'acks/live/things/live/commands/modify', path: '/attributes/a', value: 1 };
    const refused = await sender.ask({ ...command, headers: { ...headers, 'response-required': false } });
    expect(refused.value.error).toBe('header.invalid');
    sender.send({ ...command, headers });
    listener.send(ackFor(await listener.next()));
    expect(await sender.next()).toMatchObject({
      topic: 'acks/live/things/live/acks',
      status: 424,
      value: { 'live-response': { status: 408 }, heard: { status: 200 } },
    });
  });

  test('a correlation id is not awaited twice, and a label is free once its subscriber has gone', async () => {
    await alice.put(`${THINGS}/acks:twice`, {});
    const first = await subscriber(alice, 'once', 'START-SEND-EVENTS');
    const write = (value) =>
      alice.put(`${THINGS}/acks:twice/attributes/a?requested-acks=once&correlation-id=x`, value);
    const written = write(1);
    const event = await first.next();
    expect((await write(2)).status).toBe(409);
    first.socket.close();
    await first.closed;
    (await subscriber(alice, 'once', 'START-SEND-EVENTS')).send(ackFor(event, 204));
    expect((await written).status).toBe(204);
    expect((await alice.get(`${THINGS}/acks:twice/attributes/a`)).body).toBe(1);
  });

  test('a viewer declares none, and nobody acknowledges a thing that they may not see', async () => {
    await expect(subscriber(await server.addUser('vera', 'viewer'), 'watched')).rejects.toThrow('403');
    await alice.put(`${THINGS}/acks:hidden`, {});
    const first = await subscriber(alice, 'stored', 'START-SEND-EVENTS');
    const written = alice.put(`${THINGS}/acks:hidden/attributes/a?requested-acks=stored`, 1);
    let earlier = first;
    const event = await first.next();
    for (const [user, status] of [
      [bob, 200],
      [alice, 409],
    ]) {
      earlier.socket.close();
      await earlier.closed;
      earlier = await subscriber(user, 'stored', 'START-SEND-EVENTS');
      earlier.send(ackFor(event, status));
      await earlier.rest();
    }
    expect((await written).status).toBe(409);
  });

  test.each(['twin-persisted', 'a', 'a/b/c', Array.from({ length: 33 }, (_, n) => `label${n}`).join()])(
    'a WebSocket cannot declare %s',
    (labels) => expect(subscriber(alice, labels)).rejects.toThrow('400'),
  );
});

describe('policy announcements', () => {
  const LISTEN = 'START-SEND-POLICY-ANNOUNCEMENTS';
  const HOUR = 3_600_000;
  const inHours = (hours) =>
    new Date(Math.ceil(Date.now() / 1000) * 1000 + hours * HOUR).toISOString().replace('.000', '');
  const invite = (id, terms) =>
    alice.put(`/api/2/policies/${id}`, policyWith({ 'thing:/': ['READ'] }, terms));
  const dismiss = (id) => alice.delete(`/api/2/policies/${id}/entries/guest/subjects/local:bob`);
  const planOf = (id) => server.parts.data.read((reader) => reader.get(announcementPlans, id));

  test('the subject alone hears of its expiry, and then not of its removal too', async () => {
    const [ofAlice, ofBob] = [await subscriber(alice, '', LISTEN), await subscriber(bob, '', LISTEN)];
    const elsewhere = await subscriber(bob, '', `${LISTEN}?namespaces=other`);
    const expiry = inHours(1);
    await invite('told:soon', { expiry, announcement: { beforeExpiry: '120m', whenDeleted: true } });
    expect(await ofBob.next()).toEqual({
      topic: 'told/soon/policies/announcements/subjectDeletion',
      headers: {
        'correlation-id': expect.any(String),
        'requested-acks': [],
        'content-type': 'application/json',
      },
      path: '/',
      value: { deleteAt: expiry, subjectIds: ['local:bob'] },
    });
    await dismiss('told:soon');
    expect(await planOf('told:soon')).toBeUndefined();
    for (const socket of [ofAlice, ofBob, elsewhere]) expect(await socket.rest()).toEqual([]);
  });

  test.each([
    ['removed', dismiss],
    ['policy-deleted', (id) => alice.delete(`/api/2/policies/${id}`)],
    ['expired', () => setTime(Date.now() + 3 * HOUR)],
  ])('a renewal is not announced, and the end is: %s', async (name, end) => {
    const socket = await subscriber(bob, '', LISTEN);
    const id = `told:${name}`;
    for (const hours of [1, 2])
      await invite(id, { expiry: inHours(hours), announcement: { whenDeleted: true } });
    expect(await planOf(id)).toBeUndefined();
    expect(await socket.rest()).toEqual([]);
    await end(id);
    const { topic, value } = await socket.next();
    expect(topic).toContain(name);
    expect(Date.parse(value.deleteAt)).toBeLessThanOrEqual(clock.now());
  });

  test('a user whose last access ends stays connected to hear of it', async () => {
    const socket = await subscriber(await server.addUser('vic'), '', LISTEN);
    const entry = '/api/2/policies/told:last/entries/visit';
    const subjects = {
      'local:vic': { type: 'visit', expiry: inHours(1), announcement: { whenDeleted: true } },
    };
    await invite('told:last', {});
    await alice.put(entry, { subjects, resources: {} });
    await alice.delete(entry);
    expect((await socket.next()).value.subjectIds).toEqual(['local:vic']);
    expect(await socket.ask('STOP-SEND-POLICY-ANNOUNCEMENTS')).toMatch(/:ACK$/);
  });

  test('it is repeated until it is acknowledged', async () => {
    const socket = await subscriber(bob, 'renewed', LISTEN);
    const requestedAcks = { labels: ['renewed'], timeout: '30s' };
    await invite('told:again', { announcement: { whenDeleted: true, requestedAcks } });
    await dismiss('told:again');
    const first = await socket.next();
    socket.send(ackFor(first, 503));
    await socket.rest();
    setTime(Date.now() + 60_000);
    expect(await socket.next()).toEqual(first);
    socket.send(ackFor(first));
    await expect.poll(() => planOf('told:again')).toBeUndefined();

    const refused = await invite('told:again', { announcement: { requestedAcks: { labels: ['?'] } } });
    expect(refused.body.error).toBe('acknowledgement:label.invalid');
  });

  test('across a restart none is repeated, and one that fell due meanwhile is sent', async () => {
    const sent = [];
    const consume = () =>
      server.parts.changes.consume({
        name: 'test',
        kinds: [announcements],
        handle: (batches) => void sent.push(...batches.flat().map(({ policyId }) => policyId)),
      });
    let consumer = consume();
    await consumer.caughtUp();
    await invite('told:before', { expiry: inHours(9), announcement: { beforeExpiry: '10h' } });
    await invite('told:meanwhile', { expiry: inHours(2), announcement: { beforeExpiry: '1h' } });
    await expect.poll(() => sent).toEqual(['told:before']);
    await consumer.stop();
    await server.restart({}, () => setTime(Date.now() + 3 * HOUR));
    consumer = consume();
    await expect.poll(() => planOf('told:meanwhile')).toBeUndefined();
    await consumer.caughtUp();
    await consumer.stop();
    expect(sent).toEqual(['told:before', 'told:meanwhile']);
  });
});
