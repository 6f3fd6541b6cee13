import { invalidFilter } from './parse.ts';

/** A step is about one value visited, so this many take a few tens of milliseconds. */
const STEPS_PER_THING = 2_000_000;

/** Bounds the work of a filter, which grows with the size of the filter times that of the twin. */
export class Budget {
  /** The steps of all filters so far, by which a loop can tell without a clock that a thing was costly. */
  static spentByAll = 0;
  #left = STEPS_PER_THING;

  get spent(): number {
    return STEPS_PER_THING - this.#left;
  }

  spend(steps: number): void {
    this.#left -= steps;
    Budget.spentByAll += steps;
    if (this.#left < 0) {
      throw invalidFilter('The filter is too costly. Use fewer operators, or aim them at smaller values.');
    }
  }

  refill(): void {
    this.#left = STEPS_PER_THING;
  }
}
