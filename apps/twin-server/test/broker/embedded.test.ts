import { once } from 'node:events';
import { connect } from 'node:net';
import mqtt, { type IClientOptions, type MqttClient } from 'mqtt';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { MAX_CONNECTIONS_PER_LOGIN, MAX_RELAYED_PER_SECOND } from '../../src/link/broker/accounts.ts';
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
