import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryFolder, until } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';
import { readEvents } from './events.ts';
import { type Benchmark, percentile } from './figures.ts';
import { medianMilliseconds } from './meter.ts';
import { mqttPort, registerFleet, Swarm } from './swarm.ts';

const RATE = 1000;
const SECONDS = 20;
const WARM_UP_READINGS = 3 * RATE;

async function fsyncMilliseconds(): Promise<number> {
  const file = await open(join(temporaryFolder(), 'probe'), 'w');
  const page = Buffer.alloc(4096);
  return medianMilliseconds(200, () => file.write(page).then(() => file.sync())).finally(() => file.close());
}

export const latency: Benchmark = async (scale) => {
  const server = await startServerProcess();
  const swarm = await Swarm.connect(await registerFleet(server, 1000), { port: mqttPort(server), qos: 0 });
  const delays: number[] = [];
  const stopReading = await readEvents(server, (lines) => {
    const now = performance.now();
    for (const [, sentAt] of lines.matchAll(/"sentAt":([\d.]+)/g)) delays.push(now - Number(sentAt));
  });
  const stopSending = swarm.pace(RATE, () => ({ probe: { sentAt: performance.now() } }));
  await sleep((SECONDS * scale + WARM_UP_READINGS / RATE) * 1000);
  stopSending();
  await until('the events', () => delays.length === swarm.reported);
  stopReading();
  swarm.close();
  await server.stop();

  const warm = delays.slice(WARM_UP_READINGS);
  return {
    events: { name: 'Readings timed from publish to SSE event', value: warm.length, unit: '' },
    median: { name: 'Median', value: percentile(warm, 0.5), unit: 'ms', atMost: 4 },
    p99: { name: '99th percentile', value: percentile(warm, 0.99), unit: 'ms', atMost: 20 },
    fsync: { name: 'One fsync on this disk, median', value: await fsyncMilliseconds(), unit: 'ms' },
  };
};
