import mqtt, { type IClientOptions } from 'mqtt';
import { expect, onTestFinished } from 'vitest';
import type { apiClient } from '../support/client.ts';

type Admin = ReturnType<typeof apiClient>;

/** A target of the twin events of one namespace. */
export function target(namespace: string, address: string, more: object = {}, query = '') {
  const topics = [`_/_/things/twin/events?namespaces=${namespace}${query}`];
  return { address, topics, authorizationContext: ['local:admin'], qos: 1, ...more };
}

export function source(address: string, more: object = {}) {
  return { addresses: [address], authorizationContext: ['local:admin'], qos: 1, ...more };
}

/** A command of Ditto's protocol that sets an attribute. */
export function setAttribute(thingId: string, name: string, value: unknown, headers: object = {}): string {
  const topic = `${thingId.replace(':', '/')}/things/twin/commands/modify`;
  return JSON.stringify({ topic, headers, path: `/attributes/${name}`, value });
}

/** The ways to look at a connection and command it. */
export function connectionAt(admin: Admin, id: string) {
  const path = `/api/2/connections/${id}`;
  return {
    path,
    status: async () => (await admin.get(`${path}/status`)).body,
    metrics: async () => (await admin.get(`${path}/metrics`)).body.connectionMetrics,
    log: async (): Promise<string[]> =>
      (await admin.get(`${path}/logs`)).body.connectionLogs.map(({ message }) => message),
    summary: async () =>
      (await admin.get('/api/fleet/connections')).body.items.find(({ connection }) => connection.id === id),
    async command(name: string): Promise<void> {
      const body = name.includes(':') ? name : `connectivity.commands:${name}`;
      const answer = await admin.post(`${path}/command`, body, { 'content-type': 'text/plain' });
      expect(answer.status, answer.text).toBe(200);
    },
  };
}

/** Creates a connection and waits until it is connected. It is deleted when the test ends. */
export async function connect(admin: Admin, id: string, definition: object) {
  const connection = connectionAt(admin, id);
  const created = await admin.put(connection.path, { connectionStatus: 'open', ...definition });
  expect(created.status, created.text).toBe(201);
  onTestFinished(() => admin.delete(connection.path).then(undefined, () => undefined));
  await connection.command('openConnection');
  return connection;
}

/** An MQTT client that keeps what it hears on `filter`. It ends with the test. */
export async function listen(url: string, filter: string, options: IClientOptions = {}, qos: 0 | 1 = 1) {
  const client = await mqtt.connectAsync(url, { reconnectPeriod: 100, ...options });
  const heard: { topic: string; text: string }[] = [];
  onTestFinished(() => client.endAsync(true));
  client.on('error', () => undefined);
  client.on('message', (topic, payload) => heard.push({ topic, text: payload.toString() }));
  await client.subscribeAsync(filter, { qos });
  return {
    client,
    heard,
    json: () => heard.map(({ text }) => JSON.parse(text)),
    publish: (topic: string, text: string, more = {}) =>
      client.publishAsync(topic, text, { qos: 1, ...more }),
  };
}
