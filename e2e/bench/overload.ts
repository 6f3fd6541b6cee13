import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { startServerProcess } from '../support/server.ts';
import { type Benchmark, check, percentile } from './figures.ts';
import { milliseconds, residentMegabytes } from './meter.ts';
import { mqttPort, registerFleet, Swarm, storedReadings } from './swarm.ts';

const SECONDS = 15;

/** Devices send as fast as the link lets them, without waiting for the broker, while a user keeps asking. */
export const overload: Benchmark = async (scale) => {
  const server = await startServerProcess();
  const swarm = await Swarm.connect(await registerFleet(server, 1000), {
    port: mqttPort(server),
    qos: 0,
    queueLimit: 256,
  });
  const deadline = performance.now() + SECONDS * scale * 1000;
  let mostHeld = 0;

  async function flood(): Promise<void> {
    while (performance.now() < deadline) {
      for (const member of swarm.members) {
        member.wire.together(() => {
          for (let burst = 0; burst < 64 && !member.end.full; burst++) swarm.report(member);
        });
        await nextTurn();
      }
      mostHeld = Math.max(
        mostHeld,
        swarm.members.reduce((sum, { end }) => sum + end.held, 0),
      );
    }
  }
  async function ask(request: () => Promise<{ status: number }>): Promise<number> {
    const waits: number[] = [];
    for (; performance.now() < deadline; await sleep(50)) {
      waits.push(
        await milliseconds(async () => check((await request()).status < 300, 'the API refused a request')),
      );
    }
    return percentile(waits, 0.99);
  }

  const path = '/api/2/things/bench:panel';
  await server.admin.put(path, {});
  const [get, put] = await Promise.all([
    ask(() => server.admin.get(path)),
    ask(() => server.admin.put(`${path}/attributes/n`, 1)),
    flood(),
  ]);
  await swarm.untilAcknowledged();
  const memory = residentMegabytes(server.process, 'peak');
  await server.admin.delete(path);
  const stored = await storedReadings(server);
  check(stored === swarm.reported, `${stored} of ${swarm.reported} readings were stored`);
  swarm.close();
  await server.stop();
  return {
    stored: { name: 'Readings stored, none lost', value: stored, unit: '' },
    held: { name: 'Most readings held back in the devices', value: mostHeld, unit: '' },
    peakMemory: { name: 'Peak memory', value: memory, unit: 'MB' },
    get: { name: 'GET meanwhile, 99th percentile', value: get, unit: 'ms' },
    put: { name: 'PUT meanwhile, 99th percentile', value: put, unit: 'ms' },
  };
};
