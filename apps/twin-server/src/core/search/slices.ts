import { setImmediate } from 'node:timers/promises';
import { ApiError } from '../../base/errors.ts';
import { invalidFilter } from '../../base/rql/parse.ts';

const SLICE_MS = 10;
export const MAX_SEARCH_MS = 10_000;
export const MAX_WAITING_SEARCHES = 100;

/** Runs long scans in short slices, one slice for each turn of the event loop however many scans wait. */
export class Slices {
  #lastTurn: Promise<void> = Promise.resolve();
  #waiting = 0;

  async forEach<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
    if (this.#waiting >= MAX_WAITING_SEARCHES) {
      throw new ApiError(429, 'too.many.requests', 'Too many long searches are running. Try again shortly.');
    }
    const iterator = items[Symbol.iterator]();
    for (let usedMs = 0; usedMs < MAX_SEARCH_MS; await this.#nextTurn()) {
      const start = performance.now();
      if (visitUntil(start + SLICE_MS, iterator, visit)) return;
      usedMs += performance.now() - start;
    }
    throw invalidFilter(
      `The search took more than ${MAX_SEARCH_MS / 1000} s. Use a simpler filter, or namespaces.`,
    );
  }

  async #nextTurn(): Promise<void> {
    this.#waiting++;
    this.#lastTurn = this.#lastTurn.then(() => setImmediate());
    await this.#lastTurn;
    this.#waiting--;
  }
}

/** True if it reached the end. */
function visitUntil<Item>(deadline: number, items: Iterator<Item>, visit: (item: Item) => void): boolean {
  do {
    const next = items.next();
    if (next.done) return true;
    visit(next.value);
  } while (performance.now() < deadline);
  return false;
}
