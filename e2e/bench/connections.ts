import { setTimeout as sleep } from 'node:timers/promises';
import { type Bundle, downTopic } from '@twinseal/envelope';
import { until } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';
import { type Benchmark, check } from './figures.ts';
import { residentMegabytes } from './meter.ts';
import { mqttPort, registerFleet } from './swarm.ts';
import { Wire } from './wire.ts';

const CONNECTIONS = 18_000;
const AT_ONCE = 500;
const SETTLING_MS = 3000;

/** What a connection to the embedded broker costs, logged in and subscribed, apart from its device and session. */
export const connections: Benchmark = async (scale) => {
  const count = Math.round(CONNECTIONS * scale);
  const server = await startServerProcess();
  const bundles = await registerFleet(server, count);
  // Registering leaves garbage behind, whose room the connections would get for nothing.
  await server.restart();
  await sleep(SETTLING_MS);
  const before = residentMegabytes(server.process);

  let open = 0;
  const connect = ({ handle, broker }: Bundle): Wire =>
    new Wire({
      port: mqttPort(server),
      clientId: `${handle}-bench`,
      username: broker.username,
      password: broker.password,
      topics: [downTopic(broker.topicPrefix, handle)],
      onUp: () => open++,
      onDown: () => open--,
    });
  const wires: Wire[] = [];
  while (wires.length < count) {
    wires.push(...bundles.slice(wires.length, wires.length + AT_ONCE).map(connect));
    await until('connections', () => open === wires.length);
  }
  await sleep(SETTLING_MS);
  const growth = residentMegabytes(server.process) - before;
  check(open === count, `${open} of ${count} connections stayed open`);
  for (const wire of wires) wire.close();
  await server.stop();
  return {
    connections: { name: 'Connections', value: count, unit: '' },
    each: { name: 'Memory for each', value: (growth * 1000) / count, unit: 'KB', atMost: 5 },
  };
};
