/** A number that stays missing for this long may belong to a commit that failed. */
const DOUBT_MS = 500;

/**
 * How far a server has read. Commits take their numbers in one order and become visible in another,
 * so it has read all up to `position`, and some beyond.
 */
export class Horizon {
  position: number;
  /** That of the commit at `position`. Another database with the same numbers has other tickets. */
  ticket: string;
  readonly #beyond = new Map<number, string>();
  #stuckSince: number | undefined;

  constructor(position: number, ticket: string) {
    this.position = position;
    this.ticket = ticket;
  }

  get hasGap(): boolean {
    return this.#beyond.size > 0;
  }

  get isStuck(): boolean {
    return this.#stuckSince !== undefined && performance.now() - this.#stuckSince > DOUBT_MS;
  }

  get highest(): number {
    return Math.max(this.position, ...this.#beyond.keys());
  }

  /** The first arguments of `commits_after` and `commit_batch`. */
  toArguments(): unknown[] {
    return [this.position, this.ticket, `{${[...this.#beyond.keys()].join()}}`];
  }

  add(seq: number, ticket: string): void {
    this.#beyond.set(seq, ticket);
    this.skipTo(0);
  }

  /** Moves on, past the missing numbers up to `settled` too: no commit will ever have them. */
  skipTo(settled: number): void {
    const before = this.position;
    for (let seq = before + 1; seq <= settled || this.#beyond.has(seq); seq++) {
      const ticket = this.#beyond.get(seq);
      if (ticket !== undefined) [this.position, this.ticket] = [seq, ticket];
      this.#beyond.delete(seq);
    }
    if (this.position > before) this.#stuckSince = undefined;
    if (this.hasGap) this.#stuckSince ??= performance.now();
  }
}
