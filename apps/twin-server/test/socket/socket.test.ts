import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import WebSocket, { WebSocketServer } from 'ws';
import {
  MAX_COMMANDS_IN_HAND,
  MAX_FRAME_BYTES,
  MAX_FRAMES_PER_SECOND,
  Peer,
} from '../../src/api/ditto/ws/peer.ts';
import { MAX_OPEN_SEARCHES } from '../../src/api/ditto/ws/searches.ts';
import { policyWith, startWithAliceAndBob } from '../streams/cast.ts';
import { openSocket } from '../streams/readers.ts';

const { server, alice, bob } = await startWithAliceAndBob();

async function connect(user, headers = {}) {
  const socket = await openSocket(server.url, { ...user.headers, ...headers });
  onTestFinished(socket.close);
  return socket;
}

const command = (name: string, action: string, path: string, value?: unknown, headers = {}) => ({
  topic: `ws/${name}/things/twin/commands/${action}`,
  path,
  value,
  headers,
});
const search = (action: string, value: object) => ({
  topic: `_/_/things/twin/search/${action}`,
  path: '/',
  value,
  fields: 'thingId',
});

test('it needs a login, and a page of another site cannot use the cookie', async () => {
  await expect(connect(server.anonymous)).rejects.toThrow('401');
  const login = await server.anonymous.post('/api/fleet/login', {
    name: 'alice',
    password: 'alice-password',
  });
  const [cookie] = login.headers.get('set-cookie').split(';');
  await expect(connect(server.anonymous, { cookie, origin: 'https://elsewhere.example' })).rejects.toThrow(
    '403',
  );
  await connect(server.anonymous, { cookie, origin: server.url });
  expect((await alice.get('/ws/2')).status).toBe(426);
});

test("an offer to upgrade to HTTP/2, as Java's client makes, is plain HTTP", async () => {
  const headers = { ...alice.headers, connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c' };
  const put = request(`${server.url}/api/2/things/ws:java`, { method: 'PUT', agent: false, headers });
  const [response] = await once(put.end('{"attributes":{"n":1}}'), 'response');
  expect(await json(response)).toMatchObject({ attributes: { n: 1 } });
});

test('commands sent without waiting run in order, and none is lost', async () => {
  const socket = await connect(alice);
  socket.send(command('burst', 'create', '/', {}, { 'response-required': false }));
  for (let n = 1; n <= 400; n++)
    socket.send(command('burst', 'modify', '/attributes/n', n, { timeout: '0' }));
  expect(await socket.ask(command('burst', 'retrieve', '/attributes/n'))).toMatchObject({
    value: 400,
    headers: { 'entity-revision': 401 },
  });
});

test('the policy applies as over HTTP', async () => {
  const _policy = policyWith({ 'thing:/attributes/open': ['READ'] });
  await alice.put('/api/2/things/ws:guarded', { attributes: { open: 2n ** 60n + 1n, secret: 2 }, _policy });
  await alice.put('/api/2/things/ws:unseen', {});
  const socket = await connect(bob);
  const visible = { thingId: 'ws:guarded', attributes: { open: 2n ** 60n + 1n } };
  expect((await socket.ask(command('guarded', 'retrieve', '/'))).value).toEqual(visible);
  expect((await socket.ask(command('guarded', 'modify', '/attributes/open', 1))).status).toBe(403);
  expect((await socket.ask({ topic: 'ws/guarded/policies/commands/retrieve', path: '/' })).topic).toBe(
    'ws/guarded/policies/errors',
  );
  const thingIds = ['ws:guarded', 'ws:unseen', 'ws:missing'];
  expect((await socket.ask(command('_', 'retrieve', '/', { thingIds }))).value).toEqual([visible]);
});

test('a resource key of a policy keeps its slashes', async () => {
  await alice.put('/api/2/policies/ws:keys', policyWith({ 'thing:/features/lamp': ['READ'] }));
  const socket = await connect(alice);
  const retrieve = (path: string) => socket.ask({ topic: 'ws/keys/policies/commands/retrieve', path });
  expect((await retrieve('/entries/guest/resources/thing:/features/lamp')).value.grant).toEqual(['READ']);
  expect((await retrieve('/entries/owner/resources/thing:/')).value.grant).toEqual(['READ', 'WRITE']);
});

test('a new START replaces the filter, and STOP ends the events', async () => {
  await alice.put('/api/2/things/ws:counter', {});
  const socket = await connect(alice);
  const heardAfter = async (control: string) => {
    await socket.ask(control);
    for (const n of [1, 2]) await alice.put('/api/2/things/ws:counter/attributes/n', n);
    return (await socket.rest()).map(({ value }) => value);
  };
  expect(await heardAfter('START-SEND-EVENTS?filter=eq(attributes/n,1)')).toEqual([1]);
  expect(
    await heardAfter('START-SEND-EVENTS?filter=and(eq(entity:name,"counter"),gt(attributes/n,1))'),
  ).toEqual([2]);
  expect(await heardAfter('STOP-SEND-EVENTS')).toEqual([]);
});

test('a search sends only the pages asked for, and checks the policy for each', async () => {
  for (const n of [1, 2, 3, 4, 5])
    await alice.put(`/api/2/things/paged:${n}`, { _policy: policyWith({ 'thing:/': ['READ'] }) });
  const socket = await connect(bob);
  const { value: created } = await socket.ask(
    search('subscribe', { namespaces: ['paged'], options: 'size(2),sort(-thingId)' }),
  );
  const nextPage = async () => (await socket.ask(search('request', { ...created, demand: 1 }))).value.items;

  expect(await nextPage()).toEqual([{ thingId: 'paged:5' }, { thingId: 'paged:4' }]);
  expect(await socket.rest()).toEqual([]);
  await alice.delete('/api/2/policies/paged:3/entries/guest');
  expect(await nextPage()).toEqual([{ thingId: 'paged:2' }, { thingId: 'paged:1' }]);
  socket.send(search('cancel', created));
  const late = await socket.ask(search('request', { ...created, demand: 1 }));
  expect(late.value.error.error).toBe('thing-search:subscription.not.found');
});

test('a bad search fails its subscription, and open ones are limited', async () => {
  const socket = await connect(alice);
  expect((await socket.ask(search('subscribe', { filter: 'eq(' }))).topic).toMatch(/created$/);
  expect(await socket.next()).toMatchObject({
    topic: '_/_/things/twin/search/failed',
    value: { error: { status: 400 } },
  });
  for (let n = 0; n < MAX_OPEN_SEARCHES; n++)
    expect((await socket.ask(search('subscribe', {}))).topic).toMatch(/created$/);
  expect((await socket.ask(search('subscribe', {}))).status).toBe(429);
});

test.each([
  ['[]', 'json.invalid'],
  ['['.repeat(100_000), 'json.invalid'],
  [{ topic: 7, path: '/' }, 'json.invalid'],
  [{ ...command('x', 'retrieve', '/'), headers: [] }, 'json.invalid'],
  [command('x', 'retrieve', '/attributes//a'), 'json.pointer.invalid'],
  [command('x', 'retrieve', '/', undefined, { big: 'x'.repeat(6000) }), 'headers.too.large'],
  [command('x', 'create', '/attributes', {}), 'protocoladapter:unknown.path'],
  [{ topic: '1/x/things/twin/commands/retrieve', path: '/' }, 'things:id.invalid'],
  [
    { topic: 'ws/x/things/live/messages/hi', path: '/inbox/messages/hi', value: 'x'.repeat(300_000) },
    'messages:payload.toolarge',
  ],
  ['START-SEND-RUMOURS', 'signal.unsupported'],
  ['JWT-TOKEN?jwtToken=hush', 'signal.unsupported'],
])('bad frame %# gets an error, and the connection goes on', async (frame, error) => {
  const socket = await connect(alice);
  const { value } = await socket.ask(frame);
  expect(value.error).toBe(error);
  expect(value.message).not.toContain('hush');
  expect(await socket.ask('START-SEND-EVENTS')).toBe('START-SEND-EVENTS:ACK');
});

test('an oversized frame closes the connection with 1009', async () => {
  const socket = await connect(alice);
  socket.send('x'.repeat(MAX_FRAME_BYTES + 1));
  expect(await socket.closed).toBe(1009);
});

test('a client that stops reading is cut off', async () => {
  await alice.put('/api/2/things/ws:large', { attributes: { filler: 'x'.repeat(90_000) } });
  const client = await connect(alice);
  client.socket.pause();
  for (let n = 0; n < 400; n++) client.send(command('large', 'retrieve', '/'));
  await expect.poll(() => server.parts.metrics.metrics()).toContain('twinseal_streams_cut_off_total 1');
  client.socket.resume();
  expect(await client.closed).toBe(1006);
});

test('it closes with a reason when access ends, and when the server stops', async () => {
  const [ofAlice, ofDora, ofCarol] = [
    await connect(alice),
    await connect(await server.addUser('dora')),
    await connect(await server.addUser('carol')),
  ];
  const _policy = policyWith({ 'thing:/': ['READ'] });
  const expiry = new Date(Date.now() + 1500).toISOString();
  _policy.entries.guest.subjects = { 'local:dora': { type: 'user', expiry } };
  await alice.put('/api/2/things/ws:visit', { _policy });
  await server.admin.delete('/api/fleet/users/carol');
  expect([await ofCarol.closed, await ofDora.closed]).toEqual([1008, 1008]);
  await server.restart();
  expect(await ofAlice.closed).toBe(1001);
});

test('a read must want its response, and have time for it', async () => {
  const socket = await connect(alice);
  const refusal = async (headers) =>
    (await socket.ask(command('any', 'retrieve', '/', undefined, headers))).value.error;
  expect(await refusal({ 'response-required': false })).toBe('command.headers.invalid');
  expect(await refusal({ timeout: '0' })).toBe('header.invalid');
});

describe('a peer', () => {
  /** The server's end of a real WebSocket, whose seconds pass only when the test says so. */
  async function startPeer() {
    const listener = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    await once(listener, 'listening');
    const client = new WebSocket(`ws://127.0.0.1:${listener.address().port}`, { autoPong: false });
    const [[serverEnd, request]] = await Promise.all([once(listener, 'connection'), once(client, 'open')]);
    const peer = new Peer({ add: () => () => {} }, serverEnd, request);
    onTestFinished(() => {
      peer.destroy();
      listener.close();
    });
    return { peer, client, serverEnd };
  }

  test('is not read from for the rest of a second in which it sent too much', async () => {
    const { peer, client, serverEnd } = await startPeer();
    peer.onFrame(() => {});
    for (let n = 0; n < MAX_FRAMES_PER_SECOND; n++) client.send('x');
    await expect.poll(() => serverEnd.isPaused).toBe(true);
    peer.tick();
    expect(serverEnd.isPaused).toBe(false);
  });

  test('is not read from while too many of its commands are in hand', async () => {
    const { peer, client, serverEnd } = await startPeer();
    const finish = [];
    peer.onFrame(() => void peer.hold(new Promise((resolve) => finish.push(resolve))));
    for (let n = 0; n < MAX_COMMANDS_IN_HAND; n++) client.send('x');
    await expect.poll(() => serverEnd.isPaused).toBe(true);
    finish[0]();
    await expect.poll(() => serverEnd.isPaused).toBe(false);
  });

  test('is dropped after 100 s of silence', async () => {
    const { peer } = await startPeer();
    for (let second = 0; second < 100; second++) peer.tick();
    expect(peer.gone.aborted).toBe(false);
    peer.tick();
    expect(peer.gone.aborted).toBe(true);
  });
});
