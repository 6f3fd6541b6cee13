import { connectDevice } from '@twinseal/device';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAX_WAITING_PER_USER } from '../../src/link/live/exchanges.ts';
import { policyWith, startWithAliceAndBob } from '../streams/cast.ts';
import { openEvents, openSocket } from '../streams/readers.ts';

const THINGS = '/api/2/things';
const { server, alice, bob } = await startWithAliceAndBob();

async function listener(user, control = 'START-SEND-MESSAGES') {
  const socket = await openSocket(server.url, user.headers);
  onTestFinished(socket.close);
  expect(await socket.ask(control)).toMatch(/:ACK$/);
  return socket;
}

async function create(id: string, forBob = {}) {
  const created = await alice.put(`${THINGS}/${id}`, {
    attributes: { room: 'lab' },
    _policy: policyWith(forBob),
  });
  expect(created.status).toBe(201);
  return `${THINGS}/${id}`;
}

describe('to a registered device', () => {
  const register = async (thingId: string) =>
    (await server.admin.post('/api/fleet/devices', { thingId })).body;

  test('it travels as a sealed command, and only the device answers', async () => {
    const device = await connectDevice(await register('mail:led'), {
      onCommand: ({ subject, feature, payload }) =>
        subject === 'led' ? { payload: { feature: feature ?? null, payload } } : { status: 404 },
    });
    onTestFinished(() => device.close());
    const onlooker = await listener(server.admin);
    void onlooker
      .next()
      .then((message) => onlooker.send({ ...message, status: 200, value: 'not the device' }));

    const post = (path: string) => server.admin.post(`${THINGS}/mail:led/${path}`, { on: true });
    expect(await post('inbox/messages/led')).toMatchObject({
      status: 200,
      body: { feature: null, payload: { on: true } },
    });
    expect((await post('features/lamp/inbox/messages/led')).body.feature).toBe('lamp');
    expect((await post('inbox/messages/dance')).status).toBe(404);
  });

  test('a timeout says what became of the command', async () => {
    await register('mail:absent');
    const answer = await server.admin.post(`${THINGS}/mail:absent/inbox/messages/led?timeout=100ms`, {});
    expect(answer.body).toMatchObject({ status: 408, error: 'command.timeout' });
    const command = `/api/fleet/devices/mail:absent/commands/${answer.headers.get('twinseal-command-id')}`;
    await expect.poll(async () => (await server.admin.get(command)).body.state).toBe('expired');
  });

  test('with no timeout it waits for the device to come', async () => {
    const bundle = await register('mail:late');
    expect((await server.admin.post(`${THINGS}/mail:late/inbox/messages/led?timeout=0`, 1)).status).toBe(202);
    const received = [];
    const device = await connectDevice(bundle, { onCommand: ({ payload }) => void received.push(payload) });
    onTestFinished(() => device.close());
    await expect.poll(() => received).toEqual([1]);
  });
});

test('bytes make the round trip; credentials and cookies do not', async () => {
  const thing = await create('mail:bytes');
  const socket = await listener(alice);
  const headers = { 'content-type': 'application/octet-stream', 'x-batch': '7', 'x-api-key': 'hush' };
  const asked = alice.post(`${thing}/features/lamp/outbox/messages/a/b`, Uint8Array.of(0, 255), headers);

  const message = await socket.next();
  expect(message).toMatchObject({
    topic: 'mail/bytes/things/live/messages/a/b',
    path: '/features/lamp/outbox/messages/a/b',
    value: 'AP8=',
    headers: { 'x-batch': '7', 'ditto-message-direction': 'FROM', 'ditto-message-feature-id': 'lamp' },
  });
  expect(JSON.stringify(message)).not.toMatch(/Basic|hush/);
  socket.send({
    ...message,
    headers: { ...message.headers, 'set-cookie': 'a=b', refresh: '0' },
    status: 201,
    value: btoa('done'),
  });
  const answer = await asked;
  expect(answer).toMatchObject({ status: 201, text: 'done' });
  expect([answer.headers.get('set-cookie'), answer.headers.get('refresh')]).toEqual([null, null]);

  const { items } = (await server.admin.get('/api/fleet/audit?thingId=mail:bytes&action=message')).body;
  expect(items).toMatchObject([{ actor: 'local:alice', target: '/features/lamp/outbox/messages/a/b' }]);
});

test('someone who may not read a message neither hears nor answers it', async () => {
  const thing = await create('mail:private', { 'message:/inbox/messages/public': ['READ'] });
  const [ofAlice, ofBob] = [
    await listener(alice),
    await listener(bob, 'START-SEND-MESSAGES?extraFields=attributes'),
  ];
  const events = await openEvents(`${server.url}${thing}/inbox/messages`, bob.headers);
  onTestFinished(events.close);

  const asked = alice.post(`${thing}/inbox/messages/private`, 1);
  const message = await ofAlice.next();
  ofBob.send({ ...message, status: 200, value: 'bob' });
  expect(await ofBob.rest()).toEqual([]);
  ofAlice.send({ ...message, status: 200, value: 'alice' });
  expect((await asked).body).toBe('alice');

  const text = 'one\n\nevent:forged\ndata:two';
  await alice.post(`${thing}/inbox/messages/public?timeout=0`, text, { 'content-type': 'text/plain' });
  expect(await events.next()).toEqual({ event: 'public', data: text });
  expect(await ofBob.next()).toEqual(expect.objectContaining({ value: text, extra: {} }));
});

test('the policy judges the subject in the topic, whatever the path says', async () => {
  await create('mail:disguise', { 'message:/inbox/messages/ok': ['WRITE'] });
  const socket = await listener(bob);
  const answer = await socket.ask({
    topic: 'mail/disguise/things/live/messages/reboot',
    path: '/inbox/messages/ok',
  });
  expect(answer).toMatchObject({
    topic: 'mail/disguise/things/live/errors',
    value: { error: 'messages:send.notallowed' },
  });
});

test('a stranger may claim a thing, but a viewer may not', async () => {
  const thing = await create('mail:claimed');
  const owner = await listener(alice);
  const claimed = bob.post(`${thing}/inbox/claim`, { code: 1234 });
  const claim = await owner.next();
  expect(claim).toMatchObject({ headers: { 'ditto-originator': 'local:bob' }, value: { code: 1234 } });
  owner.send({ ...claim, status: 204 });
  expect(await claimed).toMatchObject({ status: 204, text: '' });
  expect((await (await server.addUser('vera', 'viewer')).post(`${thing}/inbox/claim`, {})).status).toBe(403);
});

test('a live command leaves the twin alone, and its answer passes the policy', async () => {
  const thing = await create('mail:live', {
    'thing:/attributes': ['READ'],
    'thing:/attributes/secret': null,
  });
  const device = await listener(alice, 'START-SEND-LIVE-COMMANDS');
  const read = bob.get(`${thing}/attributes?channel=live`);
  device.send({ ...(await device.next()), status: 200, value: { room: 'hall', secret: 1 } });
  expect((await read).body).toEqual({ room: 'hall' });

  expect((await bob.put(`${thing}/attributes/room?channel=live&timeout=0`, 'roof')).status).toBe(403);
  const written = alice.put(`${thing}/attributes/room`, 'roof', { channel: 'live' });
  const command = await device.next();
  expect(command).toMatchObject({ topic: 'mail/live/things/live/commands/modify', value: 'roof' });
  device.send({ ...command, status: 204 });
  expect((await written).status).toBe(204);
  expect((await alice.get(`${thing}/attributes/room`)).body).toBe('lab');
});

test('a condition can choose the live channel, and the twin can stand in', async () => {
  const thing = await create('mail:smart');
  const read = async (room: string, strategy: string) => {
    const query = `live-channel-condition=eq(attributes/room,"${room}")&live-channel-timeout-strategy=${strategy}`;
    const { status, headers } = await alice.get(`${thing}?timeout=50ms&${query}`);
    return [status, headers.get('live-channel-condition-matched'), headers.get('channel')];
  };
  expect(await read('hall', 'fail')).toEqual([200, 'false', 'twin']);
  expect(await read('lab', 'fail')).toEqual([408, 'true', 'live']);
  expect(await read('lab', 'use-twin')).toEqual([200, 'true', 'twin']);
});

test('a live event needs WRITE, and reaches others trimmed', async () => {
  await create('mail:event', { 'thing:/attributes/room': ['READ'] });
  const ofAlice = await listener(alice, 'START-SEND-LIVE-EVENTS');
  const ofBob = await listener(bob, 'START-SEND-LIVE-EVENTS?filter=eq(attributes/room,"roof")');
  const event = (room: string) => ({
    topic: 'mail/event/things/live/events/modified',
    path: '/attributes',
    value: { room, secret: 1 },
  });
  expect((await ofBob.ask(event('roof'))).value.error).toBe('things:event.notallowed');
  ofAlice.send(event('hall'));
  ofAlice.send(event('roof'));
  expect((await ofBob.next()).value).toEqual({ room: 'roof' });
  expect(await ofAlice.rest()).toEqual([]);
});

test.each([
  ['inbox/messages/x?timeout=61', 400, 'timeout.invalid'],
  ['inbox/messages/x?timeout=-1', 400, 'timeout.invalid'],
  ['inbox/claim?timeout=11m', 400, 'timeout.invalid'],
  ['inbox/messages/x?requested-acks=no/label', 400, 'acknowledgement:label.invalid'],
  ['inbox/messages/x?condition=exists(attributes/ready)', 412, 'things:condition.failed'],
  ['inbox/messages/', 400, 'messages:subject.invalid'],
  ['inbox/messages/a%0Ab', 400, 'messages:subject.invalid'],
  ['features/a%2Fb/inbox/messages/x', 400, 'json.key.invalid'],
])('%s is refused', async (path, status, error) => {
  await alice.put(`${THINGS}/mail:refusals`, {});
  expect((await alice.post(`${THINGS}/mail:refusals/${path}`, 1)).body).toMatchObject({ status, error });
});

test('a viewer hears a message, and cannot answer it', async () => {
  const thing = await create('mail:watched');
  const entry = {
    subjects: { 'role:viewer': { type: 'role' } },
    resources: { 'message:/': { grant: ['READ'], revoke: [] } },
  };
  await alice.put('/api/2/policies/mail:watched/entries/viewers', entry);
  const [ofViewer, ofAlice] = [await listener(await server.addUser('vic', 'viewer')), await listener(alice)];
  const asked = alice.post(`${thing}/inbox/messages/state`, 1);
  ofViewer.send({ ...(await ofViewer.next()), status: 200, value: 'viewer' });
  await ofViewer.rest();
  ofAlice.send({ ...(await ofAlice.next()), status: 200, value: 'alice' });
  expect((await asked).body).toBe('alice');
});

test("one user's unanswered messages are limited, and free their places when the sender goes", async () => {
  const thing = await create('mail:unanswered', { 'message:/': ['WRITE'] });
  const [sender, ofAlice] = [await listener(bob), await listener(alice)];
  for (let n = 0; n < MAX_WAITING_PER_USER; n++) {
    sender.send({ topic: 'mail/unanswered/things/live/messages/hi', path: '/inbox/messages/hi' });
  }
  for (let n = 0; n < MAX_WAITING_PER_USER; n++) await ofAlice.next();
  const status = async (user) => (await user.post(`${thing}/inbox/messages/hi?timeout=1ms`, 1)).status;
  expect([await status(bob), await status(alice)]).toEqual([429, 408]);
  sender.close();
  await expect.poll(() => status(bob)).toBe(408);
});

test.each([
  ['headers', 'hi?timeout=0', { 'x-note': 'x'.repeat(6000) }, 'headers.too.large'],
  ['subject', `${'x'.repeat(1025)}?timeout=0`, {}, 'messages:subject.invalid'],
  ['timeout', 'hi?timeout=61', {}, 'timeout.invalid'],
])('a message is refused past the limit on its %s', async (name, rest, headers, error) => {
  const thing = await create(`mail:long-${name}`);
  expect((await alice.post(`${thing}/inbox/messages/${rest}`, 1, headers)).body.error).toBe(error);
});
