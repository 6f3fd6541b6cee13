import { silenceLimit } from '@twinseal/envelope';
import type { Summary } from '../../core/history/summary.ts';

const LOOKED_BACK = 16;
const LEAST_KNOWN = 3;
/** Unusual waits count as the pace from the second in a row, so that a device can slow down. */
const SLOWER_FROM = 2;

/** How far apart the points of a series have been of late. */
export class Pace {
  /** A ring of the latest summaries, each with the time that passed before it. */
  readonly #summaries: Summary[] = [];
  readonly #waits: number[] = [];
  #count = 0;
  #unusualInRow = 0;

  /** `waitMs` is NaN for the first. */
  add(waitMs: number, summary: Summary, isUnusual: boolean): void {
    this.#unusualInRow = isUnusual ? this.#unusualInRow + 1 : 0;
    const place = this.#count++ % LOOKED_BACK;
    this.#waits[place] = isUnusual && this.#unusualInRow < SLOWER_FROM ? Number.NaN : waitMs;
    if (summary.points > 1) this.#unusualInRow = 0;
    this.#summaries[place] = summary;
  }

  /** The second longest of the last 16 intervals, leaving out those that were gaps. */
  get usualMs(): number | undefined {
    let [longest, second, known] = [0, 0, 0];
    const count = (ms: number, times: number): void => {
      if (!(ms > 0 && times > 0)) return;
      known += times;
      second = Math.max(second, times > 1 ? ms : Math.min(ms, longest));
      longest = Math.max(longest, ms);
    };
    for (let back = 1; back <= Math.min(this.#count, LOOKED_BACK) && known < LOOKED_BACK; back++) {
      const place = (this.#count - back) % LOOKED_BACK;
      const { from = 0, to = 0, points = 1, longestMs = 0 } = this.#summaries[place] ?? {};
      count(longestMs, 1);
      count((to - from - longestMs) / (points - 2), points - 2);
      if (known < LOOKED_BACK) count(this.#waits[place] ?? 0, 1);
    }
    return known < LEAST_KNOWN ? undefined : second;
  }

  /** Whether a wait is so long that points must be missing. */
  isUnusual(waitMs: number): boolean {
    // Nearly every wait is like the two before it, which spares the look further back.
    const [last = 0, earlier = 0] = [
      this.#waits[(this.#count - 1) % LOOKED_BACK],
      this.#waits[(this.#count - 2) % LOOKED_BACK],
    ];
    if (waitMs <= silenceLimit(Math.min(last, earlier))) return false;
    return waitMs > silenceLimit(this.usualMs ?? Number.POSITIVE_INFINITY);
  }
}
