import { Budget } from '../../base/rql/budget.ts';
import { invalidFilter } from '../../base/rql/parse.ts';
import type { Turns } from './turns.ts';

/** Most searches end within the first slice. Later ones are short, since another's request waits for several. */
const FIRST_SLICE_MS = 10;
const SLICE_MS = 2;
export const MAX_SEARCH_MS = 10_000;
// Reading the clock costs as much as matching a thing, so it is read only after this many visits or steps.
const MAX_STRIDE = 16;
const STEPS_PER_STRIDE = 10_000;

/** One search's use of the server's time. Past its first slice it takes turns with the others. */
export class Slices {
  readonly #turns: Turns;
  readonly #user: string;
  readonly #signal: AbortSignal | undefined;
  #leftMs: number;
  #spentMs = 0;
  #matchingMs = 0;
  #leave: (() => void) | undefined;

  constructor(turns: Turns, user: string, signal: AbortSignal | undefined) {
    this.#turns = turns;
    this.#user = user;
    this.#signal = signal;
    // Otherwise a flood of long searches would hold the thread with its first slices.
    this.#leftMs = turns.isBusyWith(user) ? SLICE_MS : FIRST_SLICE_MS;
  }

  /** Visits the indexes below `length`. A search is refused once its visits have taken too long. */
  async forEach(length: number, visit: (index: number) => void): Promise<void> {
    for (let index = 0; index < length; ) {
      await this.#pauseIfDue();
      const start = performance.now();
      index = visitUntil(start + this.#leftMs, index, length, visit);
      const spent = performance.now() - start;
      this.#spend(spent);
      this.#matchingMs += spent;
      if (this.#matchingMs > MAX_SEARCH_MS)
        throw invalidFilter(
          `The search took more than ${MAX_SEARCH_MS / 1000} s. Use a simpler filter, or namespaces.`,
        );
    }
  }

  /** For work that no simpler filter would spare, and which has no limit. */
  async run<Result>(work: () => Result): Promise<Awaited<Result>> {
    await this.#pauseIfDue();
    const start = performance.now();
    const result = work();
    this.#spend(performance.now() - start);
    return await result;
  }

  end(): void {
    this.#leave?.();
  }

  #spend(ms: number): void {
    this.#leftMs -= ms;
    this.#spentMs += ms;
  }

  async #pauseIfDue(): Promise<void> {
    if (this.#leftMs <= 0) {
      if (this.#spentMs >= FIRST_SLICE_MS) this.#leave ??= this.#turns.admit(this.#user);
      await this.#turns.next(this.#user);
      this.#leftMs = SLICE_MS;
    }
    this.#signal?.throwIfAborted();
  }
}

/** Returns the first index that it did not visit. */
function visitUntil(deadline: number, from: number, length: number, visit: (index: number) => void): number {
  let index = from;
  for (let stride = 1; index < length; stride = Math.min(2 * stride, MAX_STRIDE)) {
    const end = Math.min(index + stride, length);
    const steps = Budget.spentByAll + STEPS_PER_STRIDE;
    do visit(index++);
    while (index < end && Budget.spentByAll < steps);
    if (performance.now() >= deadline) break;
  }
  return index;
}
