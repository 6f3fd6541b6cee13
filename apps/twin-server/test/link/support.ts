import { type ConnectOptions, connectDevice } from '@twinseal/device';
import type { Bundle } from '@twinseal/envelope';
import { expect, onTestFinished } from 'vitest';
import { eventGroups } from '../../src/core/events/record.ts';
import { collect } from '../../src/storage/contract/scan.ts';
import type { TestServer } from '../support/server.ts';

export async function register(server: TestServer, thingId: string, more: object = {}): Promise<Bundle> {
  const created = await server.admin.post('/api/fleet/devices', { thingId, ...more });
  expect(created.status, created.text).toBe(201);
  return JSON.parse(created.text);
}

/** The Node client, online. It is closed when the test ends. */
export async function online(bundle: Bundle, options: ConnectOptions = {}) {
  const device = await connectDevice(bundle, options);
  onTestFinished(() => device.close());
  await device.flush();
  return device;
}

/** How often each kind of event has happened to a thing, or with null to no device. */
export async function eventCounts(server: TestServer, thingId: string | null) {
  await server.parts.events.flush();
  const groups = (await collect(server.parts.data, eventGroups, {}))
    .map(({ value }) => value)
    .filter((group) => group.thingId === thingId);
  return Object.fromEntries(groups.map(({ kind, count }) => [kind, count]));
}

/** Gives a user an entry of their own in a device's policy. */
export async function grant(
  server: TestServer,
  thingId: string,
  user: string,
  resources: Record<string, string[]>,
) {
  const entry = {
    subjects: { [`local:${user}`]: { type: 'user' } },
    resources: Object.fromEntries(
      Object.entries(resources).map(([key, grant]) => [key, { grant, revoke: [] }]),
    ),
  };
  const answer = await server.admin.put(`/api/2/policies/${thingId}/entries/${user}`, entry);
  expect(answer.status, answer.text).toBeLessThan(300);
}
