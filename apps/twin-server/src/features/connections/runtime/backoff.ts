import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_MS = 200;
const LONGEST_MS = 10_000;

/** Waits longer after each failure in a row, and never after `signal` has aborted. */
export function backOff(failures: number, signal: AbortSignal): Promise<void> {
  const ms = Math.min(FIRST_MS * 2 ** failures, LONGEST_MS) * (0.75 + Math.random() / 4);
  return sleep(ms, undefined, { signal }).catch(() => undefined);
}
