import { readFileSync } from 'node:fs';
import type { Running } from '../support/processes.ts';
import { percentile } from './figures.ts';

const TICKS_PER_SECOND = 100;

/** User and system time of all the process's threads, from Linux's /proc. */
export function cpuSeconds({ child }: Running): number {
  const stat = readFileSync(`/proc/${child.pid}/stat`, 'utf8');
  const [user, system] = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 14);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

export function residentMegabytes({ child }: Running, when: 'now' | 'peak' = 'now'): number {
  const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
  return (Number(status.match(when === 'now' ? /VmRSS:\s+(\d+)/ : /VmHWM:\s+(\d+)/)?.[1]) * 1024) / 1e6;
}

export async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function medianMilliseconds(times: number, work: () => Promise<unknown>): Promise<number> {
  const samples: number[] = [];
  while (samples.length < times) samples.push(await milliseconds(work));
  return percentile(samples, 0.5);
}
