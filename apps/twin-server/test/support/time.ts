import { onTestFinished, vi } from 'vitest';
import { clock } from '../../src/base/time/clock.ts';

/** Holds the server's clock at `time` until the test ends, as if that much time had really passed. */
export function setTime(time: number) {
  const now = vi.spyOn(clock, 'now').mockReturnValue(time);
  onTestFinished(() => now.mockRestore());
  return now;
}
