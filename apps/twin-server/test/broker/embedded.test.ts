import { once } from 'node:events';
import { connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import mqtt, { type IClientOptions, type MqttClient } from 'mqtt';
import { generate, type Packet, parser } from 'mqtt-packet';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { MAX_CONNECTIONS_PER_LOGIN, MAX_RELAYED_PER_SECOND } from '../../src/link/broker/accounts.ts';
import { MAX_UNRELEASED } from '../../src/link/broker/client.ts';
import { MAX_PACKETS_PER_SECOND } from '../../src/link/broker/connection.ts';
import { EmbeddedBroker } from '../../src/link/broker/embedded.ts';
import type { BrokerRules } from '../../src/link/broker/transport.ts';

let broker: EmbeddedBroker;
let received: string[];
let complaints: string[];
let clients: MqttClient[];
const receiver = {
  busy: false,
  receive: (topic: string, payload: Uint8Array) => received.push(`${topic} ${Buffer.from(payload)}`),
  reconnected() {},
};
const rules: BrokerRules = {
  prepare: (username) => (username === 'unlucky' ? Promise.reject(new Error('no database')) : nextTurn()),
  logIn: (username, password) => (password === `${username}-secret` ? `${username}/up` : undefined),
  onPublish: (username, topic) => (topic === `${username}/up` || topic === 'shared' ? 'allow' : 'deny'),
  mayRead: (username, topic) => topic.startsWith(`${username}/`) || topic === 'shared',
  misbehaved: (username, kind) => complaints.push(`${username} ${kind}`),
};

beforeEach(async () => {
  [received, complaints, clients] = [[], [], []];
  receiver.busy = false;
  broker = new EmbeddedBroker({ host: '127.0.0.1', port: 0 }, rules, receiver);
  await broker.start();
});

afterEach(async () => {
  for (const client of clients) client.end(true);
  await broker.stop();
});

async function logIn(username: string, options: IClientOptions = {}) {
  const client = await mqtt.connectAsync(`mqtt://127.0.0.1:${broker.port}`, {
    username,
    password: `${username}-secret`,
    reconnectPeriod: 0,
    ...options,
  });
  const heard: string[] = [];
  client.on('error', () => {}).on('message', (topic, payload) => heard.push(`${topic} ${payload}`));
  clients.push(client);
  return Object.assign(client, { heard });
}

const closed = (client: MqttClient) => expect.poll(() => client.connected).toBe(false);

const hello = (more: object = {}) =>
  ({
    cmd: 'connect',
    clientId: 'a',
    username: 'anna',
    password: Buffer.from('anna-secret'),
    ...more,
  }) as Packet;
const publish = (topic: string, payload: string, qos = 0, messageId = 1) =>
  ({ cmd: 'publish', topic, payload, qos, messageId }) as Packet;

/** Sends everything in one write, and returns what the broker answered before it hung up. */
async function converse(...packets: (Packet | number[])[]) {
  const answers: string[] = [];
  const reader = parser().on('packet', (packet) => {
    const { cmd, returnCode, messageId, granted } = packet as Record<string, never>;
    answers.push([cmd, returnCode, messageId, granted].filter((part) => part !== undefined).join(' '));
  });
  const socket = connect(broker.port, '127.0.0.1').on('data', (bytes) => reader.parse(bytes));
  socket.write(Buffer.concat(packets.map((one) => (Array.isArray(one) ? Buffer.from(one) : generate(one)))));
  await once(socket, 'close');
  return answers;
}

test.each([0, 1, 2] as const)('hands over an uplink sent at QoS %i, once', async (qos) => {
  const anna = await logIn('anna');
  await anna.publishAsync('anna/up', 'one', { qos });
  await anna.publishAsync('anna/up', '', { qos });
  await expect.poll(() => received).toEqual(['anna/up one', 'anna/up ']);
});

test('delivers downlinks, and uplinks to a login that listens to its own', async () => {
  const anna = await logIn('anna');
  await anna.subscribeAsync(['anna/down', 'anna/up']);
  broker.publish('anna/down', Buffer.from('hello'));
  await anna.publishAsync('anna/up', 'mine');
  await expect.poll(() => anna.heard.toSorted()).toEqual(['anna/down hello', 'anna/up mine']);
  expect(received).toEqual(['anna/up mine']);
});

test('relays at the lower of the two QoS, until the reader unsubscribes', async () => {
  const [anna, ben] = [await logIn('anna'), await logIn('ben')];
  const levels: number[] = [];
  ben.on('message', (_topic, _payload, { qos }) => levels.push(qos));
  for (const highest of [0, 1, 2] as const) {
    expect(await ben.subscribeAsync('shared', { qos: highest })).toMatchObject([{ qos: highest }]);
    for (const qos of [0, 1, 2] as const) await anna.publishAsync('shared', 'x'.repeat(200), { qos });
    await expect.poll(() => levels.length).toBe(3 * (highest + 1));
  }
  expect(levels).toEqual([0, 0, 0, 0, 1, 1, 0, 1, 2]);
  await ben.unsubscribeAsync('shared');
  await ben.subscribeAsync('ben/down');
  await anna.publishAsync('shared', 'unheard', { qos: 1 });
  broker.publish('ben/down', Buffer.from('end'));
  await expect.poll(() => ben.heard.slice(9)).toEqual(['ben/down end']);
});

test.each([
  {
    protocolId: 'MQTT',
    protocolVersion: 4,
    clientId: '',
    will: { topic: 'shared', payload: 'gone', qos: 1 },
  },
  { protocolId: 'MQIsdp', protocolVersion: 3, clientId: 'longer than the 23 bytes of MQTT 3.1' },
  { protocolId: 'MQTT', protocolVersion: 4, bridgeMode: true },
])('serves a client that does not wait for answers: %j', async (options) => {
  const subscriptions = ['anna/down', '#', 'shared'].map((topic) => ({ topic, qos: 1 as const }));
  const answers = await converse(
    hello(options),
    { cmd: 'subscribe', messageId: 300, subscriptions },
    publish('anna/up', 'one', 1, 7),
    { cmd: 'pingreq' },
    { cmd: 'unsubscribe', messageId: 8, unsubscriptions: ['shared', 'never'] },
    { cmd: 'disconnect' },
    publish('anna/up', 'too late'),
  );
  expect(answers).toEqual(['connack 0', 'suback 300 1,128,1', 'puback 7', 'pingresp', 'unsuback 8']);
  expect(received).toEqual(['anna/up one']);
});

test('takes a message at QoS 2 once until it is released, and only so many at a time', async () => {
  const repeated = [publish('anna/up', 'one', 2), publish('anna/up', 'one', 2)];
  const many = Array.from({ length: MAX_UNRELEASED + 1 }, (_, at) => publish('anna/up', 'more', 2, 1 + at));
  const answers = await converse(hello(), ...repeated, { cmd: 'pubrel', messageId: 1 }, ...many);
  expect(answers.slice(0, 4)).toEqual(['connack 0', 'pubrec 1', 'pubrec 1', 'pubcomp 1']);
  expect(received).toEqual(['anna/up one', ...Array(MAX_UNRELEASED).fill('anna/up more')]);
});

test.each<[string, (Packet | number[])[], string[]]>([
  ['MQTT 5', [hello({ protocolVersion: 5 })], ['connack 1']],
  ['a wrong password', [hello({ password: Buffer.from('guess') })], ['connack 5']],
  ['a login that cannot be checked', [hello({ username: 'unlucky' })], []],
  ['no CONNECT', [], []],
  ['a second CONNECT', [hello(), hello()], ['connack 0']],
  ['QoS 3', [hello(), [0x36, 11, 0, 7, ...Buffer.from('anna/up'), 0, 1]], ['connack 0']],
  ['a wildcard in a topic', [hello(), publish('anna/#', '')], ['connack 0']],
  ['a SUBSCRIBE to nothing', [hello(), [0x82, 2, 0, 1]], ['connack 0']],
  ['a SUBSCRIBE with wrong flags', [hello(), [0x80, 6, 0, 1, 0, 1, 97, 0]], ['connack 0']],
  ['a topic longer than its packet', [hello(), [0x30, 3, 0, 7, 97]], ['connack 0']],
])('hangs up on %s, and takes nothing after it', async (_name, packets, answers) => {
  expect(await converse(...packets, publish('anna/up', 'after', 1))).toEqual(answers);
  expect(received).toEqual([]);
  await expect.poll(() => broker.clients).toBe(0);
});

test('replaces the connection of a login that comes again with the same client id', async () => {
  const [first, other] = [await logIn('anna', { clientId: 'same' }), await logIn('anna')];
  const second = await logIn('anna', { clientId: 'same' });
  await closed(first);
  expect([other.connected, second.connected]).toEqual([true, true]);
});

test('closes a connection that does not read its downlinks', async () => {
  const anna = await logIn('anna');
  await anna.subscribeAsync('anna/down');
  for (let sent = 0; sent < 10_000; sent++) broker.publish('anna/down', Buffer.alloc(4096));
  await closed(anna);
});

test('refuses a wrong or missing login', async () => {
  await expect(logIn('anna', { password: 'guess' })).rejects.toThrow('Not authorized');
  await expect(logIn('anna', { username: undefined, password: undefined })).rejects.toThrow('Not authorized');
});

test("keeps a login off other devices' topics", async () => {
  const anna = await logIn('anna');
  for (const filter of ['ben/down', '#', '$SYS/#'])
    await expect(anna.subscribeAsync(filter)).rejects.toThrow();
  anna.publish('ben/up', 'forged');
  await closed(anna);
  expect({ received, complaints }).toEqual({ received: [], complaints: ['anna denied'] });
});

test('cannot be made to drop a device by borrowing its client id', async () => {
  const anna = await logIn('anna', { clientId: 'same' });
  await logIn('ben', { clientId: 'same' });
  await anna.publishAsync('anna/up', 'still here', { qos: 1 });
  expect(anna.connected).toBe(true);
});

test('keeps no retained message, will or offline queue', async () => {
  const persistent = { clientId: 'anna', clean: false };
  const anna = await logIn('anna', { ...persistent, will: { topic: 'shared', payload: 'gone' } });
  await anna.publishAsync('shared', 'kept?', { retain: true, qos: 1 });
  await anna.subscribeAsync('shared', { qos: 1 });
  const ben = await logIn('ben');
  await ben.subscribeAsync('shared');
  anna.stream.destroy();
  await expect.poll(() => broker.clients).toBe(1);
  await ben.publishAsync('shared', 'while away', { qos: 1 });
  await expect.poll(() => ben.heard).toEqual(['shared while away']);

  const again = await logIn('anna', persistent);
  await again.subscribeAsync('shared');
  await ben.publishAsync('shared', 'now');
  await expect.poll(() => again.heard).toEqual(['shared now']);
});

test('closes a connection that announces a huge packet, logged in or not', async () => {
  const anna = await logIn('anna');
  anna.publish('anna/up', Buffer.alloc(1_000_000));
  await closed(anna);
  const stranger = connect(broker.port, '127.0.0.1').resume();
  stranger.write(Buffer.from([0x10, 0xff, 0xff, 0xff, 0x7f]));
  await once(stranger, 'close');
  expect({ received, complaints }).toEqual({
    received: [],
    complaints: ['anna malformed', 'undefined malformed'],
  });
});

test('survives bytes that are not MQTT, and packets cut short', async () => {
  const anna = await logIn('anna');
  for (const junk of [
    Buffer.from('GET / HTTP/1.1\r\n\r\n'),
    Buffer.from([0x10, 2, 0, 9]),
    Buffer.from([0x30, 0]),
  ]) {
    await once(connect(broker.port, '127.0.0.1').resume().end(junk), 'close');
  }
  // A QoS 1 uplink that ends before its packet id.
  const ben = await logIn('ben');
  ben.stream.write(Buffer.from([0x32, 8, 0, 6, ...Buffer.from('ben/up')]));
  await closed(ben);
  await anna.publishAsync('anna/up', 'fine', { qos: 1 });
  expect(received).toEqual(['anna/up fine']);
});

test('drops the oldest connection of a login that has too many, and all of them on a kick', async () => {
  for (let count = 0; count <= MAX_CONNECTIONS_PER_LOGIN; count++) await logIn('anna');
  await closed(clients[0]!);
  const ben = await logIn('ben');
  expect(broker.clients).toBe(MAX_CONNECTIONS_PER_LOGIN + 1);
  broker.kick('anna');
  await expect.poll(() => clients.filter((client) => client.connected)).toEqual([ben]);
});

test('stops reading while the receiver is busy, and loses nothing', async () => {
  const anna = await logIn('anna');
  await anna.subscribeAsync('anna/down');
  receiver.busy = true;
  await anna.publishAsync('anna/up', 'waits');
  for (const round of [1, 2, 3]) {
    broker.publish('anna/down', Buffer.from('ping'));
    await expect.poll(() => anna.heard.length).toBe(round);
  }
  expect(received).toEqual([]);
  receiver.busy = false;
  await expect.poll(() => received).toEqual(['anna/up waits']);
});

test('keeps the order of a long stream through stalls, to its end', async () => {
  const anna = await logIn('anna');
  const payloads = Array.from({ length: 1000 }, (_, index) => `${index}`.padEnd(300));
  const stalling = setInterval(() => {
    receiver.busy = !receiver.busy;
  }, 2);
  onTestFinished(() => clearInterval(stalling));
  receiver.busy = true;
  anna.stream.end(Buffer.concat(payloads.map((payload) => generate(publish('anna/up', payload)))));
  await expect.poll(() => broker.clients).toBe(0);
  expect(received).toEqual(payloads.map((payload) => `anna/up ${payload}`));
});

test('slows a connection that exceeds its rate, and serves the others meanwhile', async () => {
  const [anna, ben] = [await logIn('anna'), await logIn('ben')];
  const uplink = Buffer.from([0x30, 109, 0, 7, ...Buffer.from('anna/up'), ...Buffer.alloc(100)]);
  const count = 40 * MAX_PACKETS_PER_SECOND;
  anna.stream.write(Buffer.concat(Array(count).fill(uplink)));
  const start = performance.now();
  await expect.poll(() => received.length).toBeGreaterThan(1.5 * MAX_PACKETS_PER_SECOND);
  await ben.publishAsync('ben/up', 'served', { qos: 1 });
  const allowed = MAX_PACKETS_PER_SECOND * (2 + (performance.now() - start) / 1000);
  expect(received.length).toBeLessThan(allowed);
  expect(received).toContain('ben/up served');
});

test('relays only so many messages a second from one login to others', async () => {
  const [anna, ben] = [await logIn('anna'), await logIn('ben')];
  await ben.subscribeAsync('shared');
  const message = Buffer.from([0x30, 9, 0, 6, ...Buffer.from('shared!')]);
  anna.stream.write(Buffer.concat(Array(10 * MAX_RELAYED_PER_SECOND).fill(message)));
  await anna.publishAsync('anna/up', 'done', { qos: 2 });
  await ben.publishAsync('shared', 'end');
  await expect.poll(() => ben.heard.at(-1)).toBe('shared end');
  expect(ben.heard).toHaveLength(MAX_RELAYED_PER_SECOND + 1);
});

test('closes a connection that stays silent past its keep-alive, and not one that only publishes', async () => {
  const [silent, talking] = [await logIn('anna', { keepalive: 2 }), await logIn('ben', { keepalive: 2 })];
  for (const client of [silent, talking]) client.keepaliveManager.destroy();
  await expect.poll(() => talking.publish('ben/up', 'reading') && silent.connected).toBe(false);
  expect(talking.connected).toBe(true);
});

test('names the setting to change when its port is taken', async () => {
  const second = new EmbeddedBroker({ host: '127.0.0.1', port: broker.port }, rules, receiver);
  await expect(second.start()).rejects.toThrow(/already in use.*TWINSEAL_MQTT_PORT/);
  await second.stop();
});
