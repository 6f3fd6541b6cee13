import { expect, onTestFinished, test, vi } from 'vitest';
import { Pauses } from '../../src/link/sealed/pauses.ts';

test('a server recovers for ten seconds after it has stood still for three', () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const pauses = new Pauses();
  const seconds = [2, 4, 8, 10, 13, 16, 18];
  const answers = seconds.map((second) => {
    clock.mockReturnValue(second * 1000);
    return pauses.isRecovering();
  });
  expect(answers).toEqual([false, false, true, true, true, true, false]);
});
