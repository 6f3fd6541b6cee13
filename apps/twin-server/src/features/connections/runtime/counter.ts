import { clock } from '../../../base/time/clock.ts';

/** Ditto's names for the last minute, hour and day. */
export interface Counts {
  readonly PT1M: number;
  readonly PT1H: number;
  readonly PT24H: number;
  /** Unix time in ms. */
  readonly lastAt: number | null;
}

export const NO_COUNTS: Counts = { PT1M: 0, PT1H: 0, PT24H: 0, lastAt: null };

const SLOTS = 60;

/** A count over a stretch of time that moves on in sixtieths. */
class Window {
  readonly #slotMs: number;
  readonly #bySlot = new Map<number, number>();

  constructor(ms: number) {
    this.#slotMs = ms / SLOTS;
  }

  add(count: number): void {
    const slot = this.#moveOn();
    this.#bySlot.set(slot, (this.#bySlot.get(slot) ?? 0) + count);
  }

  get total(): number {
    this.#moveOn();
    return [...this.#bySlot.values()].reduce((sum, count) => sum + count, 0);
  }

  clear(): void {
    this.#bySlot.clear();
  }

  #moveOn(): number {
    const slot = Math.floor(performance.now() / this.#slotMs);
    for (const old of this.#bySlot.keys()) {
      if (old > slot - SLOTS) break;
      this.#bySlot.delete(old);
    }
    return slot;
  }
}

export class Counter {
  readonly #windows = [new Window(60_000), new Window(3_600_000), new Window(86_400_000)] as const;
  #lastAt: number | null = null;

  add(count: number): void {
    for (const window of this.#windows) window.add(count);
    this.#lastAt = clock.now();
  }

  reset(): void {
    for (const window of this.#windows) window.clear();
  }

  get counts(): Counts {
    const [minute, hour, day] = this.#windows;
    return { PT1M: minute.total, PT1H: hour.total, PT24H: day.total, lastAt: this.#lastAt };
  }
}

export function sumOf(all: readonly Counts[]): Counts {
  return all.reduce(
    (sum, counts) => ({
      PT1M: sum.PT1M + counts.PT1M,
      PT1H: sum.PT1H + counts.PT1H,
      PT24H: sum.PT24H + counts.PT24H,
      lastAt: Math.max(sum.lastAt ?? 0, counts.lastAt ?? 0) || null,
    }),
    NO_COUNTS,
  );
}
