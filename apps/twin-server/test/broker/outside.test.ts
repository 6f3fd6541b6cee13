import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { Aedes } from 'aedes';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { createWebSocketStream, WebSocketServer } from 'ws';
import { EmbeddedBroker } from '../../src/broker/embedded.ts';
import { OutsideBroker, type OutsideOptions } from '../../src/broker/outside.ts';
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

async function startWebSocketBroker() {
  const aedes = await Aedes.createBroker({
    authenticate: (_client, _name, password, done) => done(null, String(password) === PASSWORD),
  });
  const sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  sockets.on('connection', (socket) => aedes.handle(createWebSocketStream(socket)));
  await once(sockets, 'listening');
  onTestFinished(() => aedes.close(() => sockets.close()));
  return `127.0.0.1:${(sockets.address() as AddressInfo).port}`;
}

test('over WebSocket, hears only the topics that it currently needs', async () => {
  let filters = ['a/+'];
  const { client, received } = await connect({
    url: `ws://${LOGIN}@${await startWebSocketBroker()}/mqtt`,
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
  const url = `ws://server:hunter2@${await startWebSocketBroker()}/?token=hunter3`;
  const { client, lines } = await connect({ url, filters: () => [] });
  await expect.poll(() => lines.join()).toContain('Not authorized');
  expect(lines.join()).not.toContain('hunter');
  expect(client.connected).toBe(false);
});

test('over TLS, trusts the given CA and no other', async () => {
  const server = await startTestServer({ tls: true });
  await server.stop();
  const { certificates } = server.parts;
  const rules = {
    logIn: () => 'up',
    onPublish: () => 'allow' as const,
    mayRead: () => true,
    misbehaved() {},
  };
  const receiver = { busy: false, receive() {}, reconnected() {} };
  const broker = new EmbeddedBroker({ host: '127.0.0.1', port: 0, tls: certificates }, rules, receiver);
  await broker.start();
  onTestFinished(() => broker.stop());
  const url = `mqtts://${LOGIN}@127.0.0.1:${broker.port}`;

  const trusting = await connect({ url, ca: certificates?.authority, filters: () => [] });
  await expect.poll(() => trusting.client.connected).toBe(true);
  const wary = await connect({ url, filters: () => [] });
  await expect.poll(() => wary.lines.join()).toContain('certificate');
  expect(wary.client.connected).toBe(false);
});
