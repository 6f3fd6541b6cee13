const MAX_KEYS = 20_000;

/** A token bucket for each key, kept as the time at which it will be full again. */
export class Allowance {
  readonly #fullAt = new Map<string, number>();
  readonly #burst: number;
  readonly #refillMs: number;

  constructor(burst: number, refillMs: number) {
    this.#burst = burst;
    this.#refillMs = refillMs;
  }

  /** Zero while `key` has a try left. */
  waitMs(key: string): number {
    const fullAt = this.#fullAt.size > 0 ? this.#fullAt.get(key) : undefined;
    return fullAt === undefined
      ? 0
      : Math.max(0, fullAt - performance.now() - (this.#burst - 1) * this.#refillMs);
  }

  spend(key: string): void {
    const fullAt = Math.max(this.#fullAt.get(key) ?? 0, performance.now()) + this.#refillMs;
    // A map keeps the order of insertion, so its first key is the one that was quiet for longest.
    this.#fullAt.delete(key);
    this.#fullAt.set(key, fullAt);
    for (const quietest of this.#fullAt.keys()) {
      if (this.#fullAt.size <= MAX_KEYS) break;
      this.#fullAt.delete(quietest);
    }
  }

  refund(key: string): void {
    const fullAt = (this.#fullAt.get(key) ?? 0) - this.#refillMs;
    if (fullAt > performance.now()) this.#fullAt.set(key, fullAt);
    else this.#fullAt.delete(key);
  }
}
