import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { type AddressInfo, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { connectDevice } from '@twinseal/device';
import { Aedes, type AedesOptions } from 'aedes';
import { generate, parser } from 'mqtt-packet';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { createWebSocketStream, WebSocketServer } from 'ws';
import { OutsideBroker, type OutsideOptions } from '../../src/link/broker/outside.ts';
import { startTestServer } from '../support/server.ts';

const PASSWORD = 'p@ss:word/1';
const LOGIN = `server:${encodeURIComponent(PASSWORD)}`;

async function connect(options: OutsideOptions) {
  const [received, lines]: [string[], string[]] = [[], []];
  const receiver = { busy: false, receive: (topic: string) => received.push(topic), reconnected() {} };
  const client = new OutsideBroker(
    options,
    receiver,
    pino({ level: 'trace' }, { write: (line) => lines.push(line) }),
  );
  onTestFinished(() => client.stop());
  await client.start();
  return { client, received, lines };
}

async function startBroker(scheme: string, tls = {}, rules: AedesOptions = {}) {
  const aedes = await Aedes.createBroker({
    ...rules,
    authenticate: (_client, _name, password, done) => done(null, String(password) === PASSWORD),
  });
  const web = scheme === 'wss' ? createHttpsServer(tls) : createServer();
  new WebSocketServer({ server: web }).on('connection', (socket) =>
    aedes.handle(createWebSocketStream(socket)),
  );
  const handle = (socket) => aedes.handle(socket);
  const server =
    scheme === 'mqtts' ? createTlsServer(tls, handle) : scheme === 'mqtt' ? createTcpServer(handle) : web;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => aedes.close(() => server.close()));
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test('over WebSocket, hears only the topics that it currently needs', async () => {
  let filters = ['a/+'];
  const { client, received } = await connect({
    url: `ws://${LOGIN}@${await startBroker('ws')}/mqtt`,
    filters: () => filters,
  });
  const publishAll = () => {
    for (const topic of ['b/1', 'a/1', 'c/1']) client.publish(topic, Buffer.alloc(1));
  };
  publishAll();
  await expect.poll(() => received).toEqual(['a/1']);
  filters = ['c/+'];
  await client.resubscribe();
  publishAll();
  await expect.poll(() => received).toEqual(['a/1', 'c/1']);
});

test('says that a login was refused, without the password', async () => {
  const url = `ws://server:hunter2@${await startBroker('ws')}/?token=hunter3`;
  const { client, lines } = await connect({ url, filters: () => [] });
  await expect.poll(() => lines.join()).toContain('Not authorized');
  expect(lines.join()).not.toContain('hunter');
  expect(client.connected).toBe(false);
});

test.each(['mqtts', 'wss'])('over %s, trusts the given CA and no other', async (scheme) => {
  const server = await startTestServer({ tls: true });
  await server.stop();
  const { cert, key, authority } = server.parts.certificates!;
  const url = `${scheme}://${LOGIN}@${await startBroker(scheme, { cert, key })}`;

  const trusting = await connect({ url, ca: authority, filters: () => ['a'] });
  await expect.poll(() => trusting.client.publish('a', Buffer.alloc(1)) ?? trusting.received).toContain('a');
  const wary = await connect({ url, filters: () => [] });
  await expect.poll(() => wary.lines.join()).toContain('certificate');
  expect(wary.client.connected).toBe(false);
});

test('a refused subscription fails /health and is asked for again, by the server and by a device', async () => {
  const refused = new Set(['up', 'down']);
  const address = await startBroker(
    'ws',
    {},
    {
      authorizeSubscribe: (_client, asked, done) =>
        done(null, refused.has(asked.topic.split('/').at(-1)!) ? null : asked),
    },
  );
  const brokerUrl = `ws://${LOGIN}@${address}`;
  const server = await startTestServer({
    brokerUrl,
    deviceBrokerUsername: 'device',
    deviceBrokerPassword: PASSWORD,
  });
  onTestFinished(() => server.stop());
  const health = async () => (await server.anonymous.get('/health')).body;
  expect(await health()).toEqual({ status: 'DOWN', waitingFor: ['broker-subscriptions'] });
  refused.delete('up');
  await expect.poll(health).toEqual({ status: 'UP' });

  const device = await connectDevice(
    (await server.admin.post('/api/fleet/devices', { thingId: 'a:b' })).body,
  );
  onTestFinished(() => device.close());
  expect(await once(device, 'problem')).toEqual([expect.stringContaining('refused a subscription')]);
  refused.delete('down');
  await device.report({ meter: { count: 1 } });
  await device.flush();
  expect((await server.admin.get('/api/2/things/a:b/features/meter/properties/count')).body).toBe(1);
});

test('asks for 8 filters in a packet and 50 on a connection, and leaves kept ones where they are', async () => {
  const connections = new Set<Set<string>>();
  const packets: string[][] = [];
  const broker = createTcpServer((socket) => {
    const held = new Set<string>();
    connections.add(held);
    const reader = parser().on('packet', (packet) => {
      const { messageId } = packet;
      if (packet.cmd === 'connect')
        socket.write(generate({ cmd: 'connack', returnCode: 0, sessionPresent: false }));
      if (packet.cmd === 'unsubscribe') for (const topic of packet.unsubscriptions) held.delete(topic);
      if (packet.cmd !== 'subscribe') return;
      packets.push(packet.subscriptions.map(({ topic }) => topic));
      for (const { topic } of packet.subscriptions) held.add(topic);
      if (held.size > 50) socket.destroy();
      else socket.write(generate({ cmd: 'suback', messageId, granted: packet.subscriptions.map(() => 0) }));
    });
    socket.on('data', (bytes) => reader.parse(bytes)).on('error', () => undefined);
    socket.on('close', () => connections.delete(held));
  });
  await once(broker.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void broker.close());
  const range = (from: number, to: number) => Array.from({ length: to - from }, (_, n) => `t/${from + n}`);
  const heard = () => [...connections].flatMap((held) => [...held]).sort();

  let filters = range(0, 128);
  const url = `mqtt://127.0.0.1:${(broker.address() as AddressInfo).port}`;
  const { client } = await connect({ url, filters: () => filters });
  await expect.poll(heard).toEqual(filters.toSorted());
  filters = range(40, 210);
  await client.resubscribe();
  await expect.poll(heard).toEqual(filters.toSorted());
  expect(packets.flat().sort()).toEqual(range(0, 210).sort());
  expect(Math.max(...packets.map(({ length }) => length))).toBe(8);
  filters = ['t/#'];
  await client.resubscribe();
  await expect.poll(() => [...connections]).toEqual([new Set(filters)]);
});

test('shows a client certificate to a broker that asks for one, as the Node device does', async () => {
  const server = await startTestServer();
  onTestFinished(() => server.stop());
  const [certFile, keyFile] = ['cert.pem', 'key.pem'].map((name) => join(server.settings.dataDir, name));
  const subject = '-subj /CN=broker -addext subjectAltName=IP:127.0.0.1';
  const request = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 ${subject}`.split(' ');
  execFileSync('openssl', [...request, '-out', certFile, '-keyout', keyFile], { stdio: 'ignore' });
  const [cert, key] = [readFileSync(certFile, 'utf8'), readFileSync(keyFile, 'utf8')];
  const address = await startBroker('mqtts', { cert, key, ca: cert, requestCert: true });
  const outside = {
    brokerUrl: `mqtts://${LOGIN}@${address}`,
    brokerCaFile: certFile,
    deviceBrokerUsername: 'device',
    deviceBrokerPassword: PASSWORD,
  };

  await server.restart(outside);
  expect((await server.anonymous.get('/health')).body.waitingFor).toEqual(['broker']);
  await server.restart({ ...outside, brokerCertFile: certFile, brokerKeyFile: keyFile });
  const { body } = await server.admin.post('/api/fleet/devices', { thingId: 'a:b' });
  const device = await connectDevice(body, { clientCertificate: { cert, key } });
  onTestFinished(() => device.close());
  await device.flush();
  expect(device.online).toBe(true);

  await expect(startTestServer({ ...outside, brokerCertFile: certFile })).rejects.toThrow(
    'TWINSEAL_BROKER_KEY_FILE',
  );
  await expect(
    startTestServer({ ...outside, brokerCertFile: certFile, brokerKeyFile: certFile }),
  ).rejects.toThrow('its unencrypted key');
});

test('with rests between reads, hears a trickle and a flood whole and in order', async () => {
  const url = `mqtt://${LOGIN}@${await startBroker('mqtt')}`;
  const { client, received } = await connect({ url, filters: () => ['a/+'], restMs: () => 10 });
  const sent: string[] = [];
  for (const count of [1, 1, 3, 2000, 1]) {
    for (let left = count; left > 0; left--) {
      sent.push(`a/${sent.length}`);
      client.publish(sent.at(-1), Buffer.alloc(100));
    }
    await expect.poll(() => received.length, { interval: 2 }).toBe(sent.length);
  }
  expect(received).toEqual(sent);
});

test.each(['mqtt', 'ws'])(
  'over %s, takes its client id from the URL, and numbers further connections',
  async (scheme) => {
    const ids = new Set<string>();
    const authorizeSubscribe = (client, subscription, done) => {
      ids.add(client.id);
      done(null, subscription);
    };
    const url = `${scheme}://${LOGIN}@${await startBroker(scheme, {}, { authorizeSubscribe })}/?clientId=plant`;
    const { client } = await connect({ url, filters: () => Array.from({ length: 120 }, (_, n) => `a/${n}`) });
    expect([...ids].sort()).toEqual(['plant', 'plant-2', 'plant-3']);
    expect(client.localAccess.url).not.toContain('plant');
    expect(client.connected).toBe(true);
  },
);
