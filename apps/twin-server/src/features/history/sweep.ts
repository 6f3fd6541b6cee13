/** A sweep rests this many times as long as it has worked. */
const REST_FACTOR = 20;

export interface Pace {
  readonly firstAfterMs: number;
  readonly leastRestMs: number;
  /** From the start of one round to that of the next. */
  readonly longestPeriodMs: number;
}

/** Work that goes round a whole table again and again, a page at a time. */
export class Sweep {
  readonly #round: () => AsyncIterator<unknown>;
  readonly #pace: Pace;
  #current: AsyncIterator<unknown> | undefined;
  #dueAt: number;
  #startedAt = 0;
  #workedMs = 0;

  constructor(round: () => AsyncIterator<unknown>, pace: Pace) {
    this.#round = round;
    this.#pace = pace;
    this.#dueAt = performance.now() + pace.firstAfterMs;
  }

  /** Works for about `budgetMs`, if a round is due or under way. */
  async step(budgetMs: number): Promise<void> {
    const start = performance.now();
    if (!this.#current && start < this.#dueAt) return;
    if (!this.#current) [this.#startedAt, this.#workedMs] = [start, 0];
    const round = this.#current ?? this.#round();
    this.#current = undefined;
    try {
      while (!this.#current && !(await round.next()).done) {
        if (performance.now() - start >= budgetMs) this.#current = round;
      }
    } finally {
      const { leastRestMs, longestPeriodMs } = this.#pace;
      const now = performance.now();
      this.#workedMs += now - start;
      const rested = now + Math.max(leastRestMs, REST_FACTOR * this.#workedMs);
      this.#dueAt = Math.min(rested, this.#startedAt + longestPeriodMs);
    }
  }
}
