import { Registry } from 'prom-client';
import { expect, test } from 'vitest';
import { makePrincipal } from '../../src/core/identity/principal.ts';
import {
  Connections,
  MAX_BACKLOG_BYTES,
  MAX_CONNECTIONS_PER_USER,
} from '../../src/core/streams/connections.ts';

// Reaching these limits with real sockets would take a thousand of them, or 64 MiB of traffic.

function setUp() {
  const jobs = [];
  const lifecycle = { every: (_periodMs, job) => jobs.push(job) };
  const connections = new Connections({ app: { addHook() {} }, lifecycle, metrics: new Registry() });
  return { connections, tick: jobs[0] };
}

const requestOf = (name: string) => ({
  principal: makePrincipal(name, 'viewer'),
  onAccessEnd: () => () => {},
});

test("one user's streams are limited, until one closes", () => {
  const { connections } = setUp();
  const [forget] = Array.from({ length: MAX_CONNECTIONS_PER_USER }, () =>
    connections.add(requestOf('alice'), {}),
  );
  expect(() => connections.checkRoom(requestOf('alice'))).toThrow('at most 1000 open streams');
  expect(() => connections.checkRoom(requestOf('bob'))).not.toThrow();
  forget();
  expect(() => connections.checkRoom(requestOf('alice'))).not.toThrow();
});

test('when all readers together hold too much, the slowest go', () => {
  const { connections, tick } = setUp();
  const dropped = [];
  for (const lead of [3, 0, 9, 1, 8, 2, 7, 6, 5, 4]) {
    const reader = { backlog: MAX_BACKLOG_BYTES - lead, tick() {}, destroy: () => dropped.push(lead) };
    connections.add(requestOf('alice'), reader);
  }
  tick();
  expect(dropped).toEqual([1, 0]);
});
