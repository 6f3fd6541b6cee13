import ditto from '@eclipse-ditto/ditto-javascript-client-node';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openSocket } from '../../apps/twin-server/test/streams/readers.ts';
import { startServerProcess } from '../support/server.ts';

const { DittoNodeClient, NodeHttpBasicAuth, NodeWebSocketBasicAuth, Thing, Feature, Policy } = ditto;
const { DefaultFieldsOptions, DefaultSearchOptions, DefaultCountOptions, And, Eq, Gt } = ditto;

let server;
let alice;
let http;
const sockets = [];

const domain = () => new URL(server.url).host;

function overWebSocket(channel: 'twinChannel' | 'liveChannel') {
  const client = DittoNodeClient.newWebSocketClient()
    .withoutTls()
    .withDomain(domain())
    .withAuthProvider(NodeWebSocketBasicAuth.newInstance('alice', 'alice-password'))
    .withBuffer(15)
    [channel]()
    .build();
  sockets.push(client);
  return client;
}

const lamp = (thingId: string, floor = 1) =>
  Thing.fromObject({ thingId, attributes: { floor }, features: { lamp: { properties: { on: false } } } });

beforeAll(async () => {
  server = await startServerProcess();
  alice = await server.addUser('alice');
  http = DittoNodeClient.newHttpClient()
    .withoutTls()
    .withDomain(domain())
    .withAuthProvider(NodeHttpBasicAuth.newInstance('alice', 'alice-password'))
    .build();
});

afterAll(async () => {
  // Closing makes the client reject a promise of its own that nothing handles, whatever the server.
  const listeners = process.listeners('unhandledRejection');
  const reasons = [];
  process.removeAllListeners('unhandledRejection').on('unhandledRejection', (reason) => reasons.push(reason));
  for (const client of sockets) client.close();
  await server.stop();
  process.removeAllListeners('unhandledRejection');
  for (const listener of listeners) process.on('unhandledRejection', listener);
  expect(reasons.filter((reason) => reason !== 'Reconnect disabled')).toEqual([]);
});

test.each(['http', 'websocket'])('things and features over %s', async (transport) => {
  const client = transport === 'http' ? http : overWebSocket('twinChannel');
  const things = client.getThingsHandle();
  const id = `client:${transport}`;

  expect((await things.putThing(lamp(id))).wasCreated()).toBe(true);
  expect((await things.putAttribute(id, 'floor', 2)).wasUpdated()).toBe(true);
  await things.patchAttributes(id, { room: 'lab' });
  expect(await things.getAttributes(id)).toEqual({ floor: 2, room: 'lab' });

  const features = client.getFeaturesHandle(id);
  await features.putProperty('lamp', 'on', true);
  await features.putFeature(new Feature('fan', undefined, { speed: 3 }));
  await features.deleteFeature('fan');
  expect(await features.getProperty('lamp', 'on')).toBe(true);
  expect(Object.keys((await things.getThing(id)).features)).toEqual(['lamp']);

  await things.deleteThing(id);
  await expect(things.getThing(id)).rejects.toSatisfy((error) =>
    JSON.stringify(error).includes('things:thing.notfound'),
  );
});

test('policies, field selectors and search over HTTP', async () => {
  const things = http.getThingsHandle();
  for (const floor of [1, 2, 3]) await things.putThing(lamp(`floors:f${floor}`, floor));

  const policies = http.getPoliciesHandle();
  const policy = await policies.getPolicy('floors:f1');
  expect(policy).toBeInstanceOf(Policy);
  expect(JSON.stringify(policy.toObject())).toContain('local:alice');

  const selected = await things.getThing(
    'floors:f1',
    DefaultFieldsOptions.getInstance().withFields('_revision'),
  );
  expect(selected._revision).toBe(1);
  expect(await things.getThings(['floors:f1', 'floors:f3'])).toHaveLength(2);

  const search = http.getSearchHandle();
  const filter = And(Gt('attributes/floor', 1), Eq('features/lamp/properties/on', false));
  const options = () =>
    DefaultSearchOptions.getInstance()
      .withNamespaces('floors')
      .withFilter(filter)
      .withSort('-attributes/floor');
  for (const found of [await search.search(options()), await search.postSearch(options())]) {
    expect(found.items.map((thing) => thing.thingId)).toEqual(['floors:f3', 'floors:f2']);
  }
  expect(await search.count(DefaultCountOptions.getInstance().withNamespaces('floors'))).toBe(3);
});

test('events over WebSocket', async () => {
  await http.getThingsHandle().putThing(lamp('client:watched'));
  const events = overWebSocket('twinChannel').getEventsHandle();
  await events.requestEvents();
  const heard = new Promise((resolve) => events.subscribeToFeature('client:watched', 'lamp', resolve));
  await http.getFeaturesHandle('client:watched').putProperty('lamp', 'on', true);
  expect(await heard).toMatchObject({
    action: 'modified',
    path: '/features/lamp/properties/on',
    value: true,
  });
});

test.each(['http', 'websocket'])('a message sent over %s is heard and answered', async (transport) => {
  const id = `mail:${transport}`;
  await http.getThingsHandle().putThing(lamp(id));
  const listener = overWebSocket('liveChannel').getMessagesHandle();
  await listener.requestMessages();
  const heard = new Promise((resolve) => listener.subscribeToThing(id, resolve, 'greet', 'inbox'));

  // The official client has no call for answering.
  const answerer = await openSocket(server.url, alice.headers);
  await answerer.ask('START-SEND-MESSAGES');
  void answerer
    .next()
    .then((message) => answerer.send({ ...message, status: 200, value: { greeted: message.value } }));

  const sender = transport === 'http' ? http : overWebSocket('liveChannel');
  const answer = await sender.getMessagesHandle().messageToThing(id, 'greet', 'hello', 'application/json');
  expect(answer).toMatchObject({ status: 200, body: { greeted: 'hello' } });
  expect(await heard).toMatchObject({ path: '/inbox/messages/greet', value: 'hello' });
  answerer.close();
});
