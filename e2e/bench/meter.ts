import { readFileSync } from 'node:fs';
import type { Running } from '../support/processes.ts';
import { percentile } from './figures.ts';

const TICKS_PER_SECOND = 100;

/** From Linux's /proc: user and system time of all a process's threads, and of its children that have ended. */
function secondsOf(pid: number | string | undefined): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const ticks = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 16);
  return ticks.reduce((sum, count) => sum + Number(count), 0) / TICKS_PER_SECOND;
}

export function cpuSeconds({ child }: Running): number {
  return secondsOf(child.pid);
}

/** With the children that still run, as PostgreSQL has one for each connection. */
export function familyCpuSeconds(running: Running): number {
  const { pid } = running.child;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  try {
    return [pid, ...children].reduce((sum: number, each) => sum + secondsOf(each), 0);
  } catch {
    // A child has just ended, and its time has passed to the parent.
    return familyCpuSeconds(running);
  }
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
