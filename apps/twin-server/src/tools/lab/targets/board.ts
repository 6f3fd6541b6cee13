import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../../../base/errors.ts';
import { clock } from '../../../base/time/clock.ts';
import { checkAccess, openPort } from '../../flash/serial-port.ts';
import { ALGORITHMS } from '../model/algorithms.ts';
import { planLine } from '../model/plan.ts';
import { Transcript } from '../model/transcript.ts';
import type { Job, Measured } from './target.ts';

const POLL_MS = 500;
const FIRST_ANSWER_MS = 10_000;
const LONGEST_SILENCE_MS = 60_000;
const UPLOAD = 'pio run --project-dir lab --environment esp32 --target upload';

/** Reads a real board that runs lab/targets/board, over its serial port. */
export async function measureBoard(path: string, { plan, algorithms, progress }: Job): Promise<Measured> {
  checkAccess(path);
  const transcript = new Transcript();
  const openedAt = performance.now();
  let advanced = { at: openedAt, steps: 0 };
  const port = await openPort(path, (text) => transcript.add(text));
  try {
    while (!transcript.ended) {
      // Opening the port restarts most boards, so the plan is repeated until one is heard.
      if (transcript.hertz === undefined) {
        if (performance.now() - openedAt > FIRST_ANSWER_MS) {
          throw new SetupError(`The lab does not answer on ${path}. Put it on the board with: ${UPLOAD}`);
        }
        await port.write(`${planLine(plan, plan.samples)}\n`);
      }
      await sleep(POLL_MS);
      const { checked, rounds } = transcript;
      if (checked + rounds > advanced.steps) advanced = { at: performance.now(), steps: checked + rounds };
      if (
        performance.now() - advanced.at > LONGEST_SILENCE_MS ||
        checked > ALGORITHMS.length ||
        rounds > plan.samples
      ) {
        throw new SetupError(
          `The board on ${path} stopped or restarted during the run. Check its cable and power.`,
        );
      }
      const text = rounds > 0 ? `round ${rounds} of ${plan.samples}` : 'checking the known answers';
      progress(advanced.steps / (ALGORITHMS.length + plan.samples), `Board: ${text}`);
    }
  } finally {
    await port.close();
  }
  const hertz = transcript.hertz ?? 0;
  const method = `The cycle counter at ${hertz / 1e6} MHz, over ${plan.samples} batches. mbedTLS is the board's own, and may use its AES, SHA and big-number hardware.`;
  return {
    target: {
      id: 'board',
      name: 'Real board',
      unit: 'cycles',
      hertz,
      emulated: false,
      method,
      measuredAt: clock.now(),
    },
    results: algorithms.map(({ id }) => transcript.result(id, 'board', plan.sizes)),
  };
}
