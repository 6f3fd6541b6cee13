import { things } from '../../core/twins/record.ts';
import type { Store } from '../../storage/contract/store.ts';
import { type Horizons, pruneOtherTrails, pruneThings } from './retention.ts';
import { settle } from './settle.ts';

/** With this many changes to settle, a thing does not wait for the sweep: its charts would slow down. */
const BUSY_CHANGES = 512;
const BUSY_PER_STEP = 300;
const SWEPT_PER_STEP = 20;
const SWEEP_PERIOD_MS = 10 * 60_000;
const FIRST_SWEEP_MS = 60_000;

function take(source: Iterator<string>, count: number): string[] {
  const taken: string[] = [];
  while (taken.length < count) {
    const next = source.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}

/** Settles and prunes history in small steps: busy things after each checkpoint, all of them in a slow sweep. */
export class HistoryUpkeep {
  readonly #data: Store;
  readonly #vault: Store;
  readonly #unsettled = new Map<string, number>();
  readonly #busy = new Set<string>();
  #checkpointed: number;
  #sweep: Iterator<string> | undefined;
  #nextSweepAt = Date.now() + FIRST_SWEEP_MS;

  constructor(data: Store, vault: Store) {
    this.#data = data;
    this.#vault = vault;
    this.#checkpointed = data.checkpointed;
    data.watch(things, ({ key }) => this.#unsettled.set(key, (this.#unsettled.get(key) ?? 0) + 1));
  }

  async step(horizons: Horizons): Promise<void> {
    await this.#settleBusy();
    if (!this.#sweep && Date.now() >= this.#nextSweepAt) {
      this.#nextSweepAt = Date.now() + SWEEP_PERIOD_MS;
      this.#sweep = this.#everyThing();
      for (const { database } of [this.#data, this.#vault]) await pruneOtherTrails(database, horizons);
    }
    if (!this.#sweep) return;
    const thingIds = take(this.#sweep, SWEPT_PER_STEP);
    if (thingIds.length < SWEPT_PER_STEP) this.#sweep = undefined;
    await settle(this.#data.database, thingIds);
    await pruneThings(this.#data.database, thingIds, horizons);
  }

  async #settleBusy(): Promise<void> {
    if (this.#checkpointed !== this.#data.checkpointed) {
      this.#checkpointed = this.#data.checkpointed;
      for (const [thingId, changes] of this.#unsettled) {
        if (changes < BUSY_CHANGES) continue;
        this.#busy.add(thingId);
        this.#unsettled.delete(thingId);
      }
    }
    const thingIds = take(this.#busy.values(), BUSY_PER_STEP);
    for (const thingId of thingIds) this.#busy.delete(thingId);
    await settle(this.#data.database, thingIds);
  }

  /** From a random start, so that a server that never runs for a whole sweep still reaches them all. */
  #everyThing(): Iterator<string> {
    const thingIds = [...this.#data.all(things).keys()];
    const start = Math.floor(Math.random() * thingIds.length);
    return thingIds.slice(start).concat(thingIds.slice(0, start)).values();
  }
}
