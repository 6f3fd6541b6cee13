import { onTestFinished, vi } from 'vitest';
import { clock } from '../../src/base/time/clock.ts';
import { Retention } from '../../src/core/retention/retention.ts';

/** Holds the server's clock at `time` until the test ends, as if that much time had really passed. */
export function setTime(time: number) {
  const now = vi.spyOn(clock, 'now').mockReturnValue(time);
  const proven = vi.spyOn(Retention.prototype, 'provenNow').mockImplementation(() => clock.now());
  onTestFinished(() => {
    now.mockRestore();
    proven.mockRestore();
  });
  return now;
}
