import { things } from '../../core/twins/record.ts';
import type { Store } from '../../storage/contract/store.ts';

/** Counting this many takes the database long enough to show. */
const MANY = 50_000;
const REUSED_MS = 60_000;

/** About how many things there are. */
export class FleetSize {
  readonly #data: Store;
  #last = { count: 0, at: 0 };

  constructor(data: Store) {
    this.#data = data;
  }

  async get(): Promise<number> {
    if (this.#last.count < MANY || performance.now() - this.#last.at > REUSED_MS)
      this.#last = { count: await this.#data.count(things), at: performance.now() };
    return this.#last.count;
  }
}
