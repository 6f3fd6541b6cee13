import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { Aedes } from 'aedes';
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

async function startBroker(scheme: string, tls = {}) {
  const aedes = await Aedes.createBroker({
    authenticate: (_client, _name, password, done) => done(null, String(password) === PASSWORD),
  });
  const web = scheme === 'wss' ? createHttpsServer(tls) : createServer();
  new WebSocketServer({ server: web }).on('connection', (socket) =>
    aedes.handle(createWebSocketStream(socket)),
  );
  const server = scheme === 'mqtts' ? createTlsServer(tls, (socket) => aedes.handle(socket)) : web;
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
