import { setTimeout as sleep } from 'node:timers/promises';
import { startServerProcess } from '../support/server.ts';
import { type Benchmark, percentile } from './figures.ts';
import { milliseconds, residentMegabytes } from './meter.ts';

export const start: Benchmark = async () => {
  const starting = performance.now();
  const server = await startServerProcess();
  const first = performance.now() - starting;
  const later: number[] = [];
  const memory: number[] = [];
  while (later.length < 5) {
    await server.stop();
    later.push(await milliseconds(() => server.start()));
    await sleep(5000);
    memory.push(residentMegabytes(server.process));
  }
  await server.stop();
  return {
    first: { name: 'First start to ready', value: first / 1000, unit: 's', atMost: 1.5 },
    later: { name: 'Later starts, median', value: percentile(later, 0.5) / 1000, unit: 's', atMost: 0.7 },
    memory: { name: 'Memory when idle, median', value: percentile(memory, 0.5), unit: 'MB', atMost: 101 },
  };
};
