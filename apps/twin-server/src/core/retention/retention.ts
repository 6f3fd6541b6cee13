import { clock } from '../../base/time/clock.ts';
import { isoTime } from '../../base/time/iso-time.ts';
import { horizonOf, type Run, withRun } from '../../base/time/running-time.ts';
import { records } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { AUDIT_KEY, auditLog } from '../audit/audit.ts';
import { things } from '../twins/record.ts';

const SAVE_MS = 60_000;
/** A clock that has leapt further than `LEAP_MS` is believed once the server has run on it for `PROOF_MS`. */
const LEAP_MS = 10 * 60_000;
const PROOF_MS = 3_600_000;
const KEY = 'runs';

const runningTime = records<readonly Run[]>('running-time');

type Parts = Pick<Foundation, 'data' | 'vault' | 'cluster' | 'lifecycle' | 'log'>;

/** Says what is old enough to delete. Only time in which a server ran counts, since a clock can be wrong. */
export class Retention {
  readonly #parts: Parts;
  #countedAt = performance.now();

  private constructor(parts: Parts) {
    this.#parts = parts;
  }

  static async open(parts: Parts): Promise<Retention> {
    const { data, lifecycle, log } = parts;
    const retention = new Retention(parts);
    if (retention.#runs.length === 0) {
      const start = Math.min(clock.now(), await lastKnownTime(parts));
      await data.transact((transaction) => {
        if (!transaction.get(runningTime, KEY)) transaction.write(runningTime, KEY, [[start, 0]]);
      });
    }
    const [start, length] = retention.#runs.at(-1) ?? [0, 0];
    clock.resume(start + length);
    const stopListening = clock.onStep(({ from, to }) =>
      log.warn(
        { from: isoTime(from), to: isoTime(to) },
        "The system's clock was set, and the server follows it",
      ),
    );
    lifecycle.every(SAVE_MS, () => retention.#count());
    lifecycle.add({
      start: () => retention.#count(),
      stop: () => retention.#count().finally(stopListening),
    });
    return retention;
  }

  /** What bears a time before this has really been kept for `ageMs`. Use it in place of `now - ageMs`. */
  horizon(ageMs: number): number {
    return Math.max(0, Math.floor(horizonOf(this.#runs, ageMs, clock.now())));
  }

  /** The time by which to do what cannot be undone, such as removing an expired grant. It lags after a leap. */
  provenNow(): number {
    return Math.min(clock.now(), this.horizon(PROOF_MS) + PROOF_MS + LEAP_MS);
  }

  /** Logs a deletion by age. `what` is a plural, such as "history points". */
  removed(what: string, count: number, horizon: number): void {
    if (count > 0) this.#parts.log.info({ count, before: isoTime(horizon) }, `Removed old ${what}`);
  }

  get #runs(): readonly Run[] {
    return this.#parts.data.get(runningTime, KEY) ?? [];
  }

  /** Of several servers one counts the time. Another only notes a clock that lags, to protect what it writes. */
  async #count(): Promise<void> {
    const { data, cluster } = this.#parts;
    const passed = Math.floor(performance.now() - this.#countedAt);
    this.#countedAt += passed;
    const run: Run = [clock.now() - passed, cluster.leads ? passed : 0];
    const [start, length] = this.#runs.at(-1) ?? [0, 0];
    if (!cluster.leads && run[0] > start + length - 2 * SAVE_MS) return;
    await data.transact((transaction) => {
      transaction.write(runningTime, KEY, withRun(transaction.get(runningTime, KEY) ?? [], run));
    });
  }
}

/** For data from before running time was counted: a time at which a server is known to have run. */
async function lastKnownTime({ data, vault }: Parts): Promise<number> {
  for await (const page of data.scan(things)) return Math.max(...page.map(({ value }) => value.modified));
  for await (const { at } of vault.trail(auditLog, AUDIT_KEY, { newestFirst: true })) return at;
  return clock.now();
}
