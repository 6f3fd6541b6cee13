import { First } from '../../base/first.ts';
import type { JsonObject } from '../../base/json/json.ts';
import type { Store } from '../../storage/contract/collection.ts';
import type { Actor } from '../entities/actor.ts';
import type { Guard } from '../twins/guard.ts';
import { findThing, type LiveThing } from '../twins/record.ts';
import { type Criteria, createMatcher } from './matcher.ts';
import { BY_THING_ID, invalidOption } from './options.ts';
import { Order, type Position } from './order.ts';
import { Visibility } from './visibility.ts';

export interface Hit {
  readonly record: LiveThing;
  readonly position: Position;
}

/** Search over the things in memory. There is no index, so a search sees every committed write. */
export class Search {
  readonly visibility: Visibility;
  readonly #data: Store;
  readonly #guard: Guard;

  constructor(data: Store, guard: Guard) {
    this.#data = data;
    this.#guard = guard;
    this.visibility = new Visibility(data, guard);
  }

  /** Calls `visit` for each match, in no order, with the part of it that the actor may read. */
  async scan(
    actor: Actor,
    criteria: Criteria,
    visit: (record: LiveThing, visible: JsonObject) => void,
  ): Promise<void> {
    const match = createMatcher(this.#guard, actor, criteria);
    await this.visibility.forEach(actor, (record, readable) => {
      const visible = match(record, readable);
      if (visible !== undefined) visit(record, visible);
    });
  }

  async count(actor: Actor, criteria: Criteria): Promise<number> {
    let count = 0;
    await this.scan(actor, criteria, () => count++);
    return count;
  }

  /** The first `count` matches, of those that come later than `after`. */
  async first(actor: Actor, criteria: Criteria, count: number, after?: Position): Promise<Hit[]> {
    const order = new Order(criteria.sort ?? [BY_THING_ID]);
    const first = new First<Hit>(count, (left, right) => order.compare(left.position, right.position));
    await this.scan(actor, criteria, (record, visible) => {
      const position = order.positionOf(visible);
      if (after === undefined || order.compare(position, after) > 0) first.offer({ record, position });
    });
    return first.sorted();
  }

  /**
   * Every match, for a reader who takes them at its own pace. The order is fixed now; each thing is
   * read, and checked again, when its turn comes.
   */
  async all(actor: Actor, criteria: Criteria, afterThingId?: string): Promise<IterableIterator<LiveThing>> {
    const after = afterThingId === undefined ? undefined : this.#positionOf(actor, criteria, afterThingId);
    const hits = await this.first(actor, criteria, Number.POSITIVE_INFINITY, after);
    const ids = hits.map(({ record }) => record.thing.thingId);
    return this.#stillMatching(actor, criteria, ids);
  }

  *#stillMatching(actor: Actor, criteria: Criteria, ids: string[]): IterableIterator<LiveThing> {
    const match = createMatcher(this.#guard, actor, criteria);
    for (const id of ids) {
      const record = findThing(this.#data, id);
      if (record !== undefined && match(record) !== undefined) yield record;
    }
  }

  #positionOf(actor: Actor, { sort = [BY_THING_ID] }: Criteria, thingId: string): Position {
    if (sort.length === 1) return [thingId];
    const record = findThing(this.#data, thingId);
    const visible = record && createMatcher(this.#guard, actor, { sort })(record);
    if (visible !== undefined) return new Order(sort).positionOf(visible);
    throw invalidOption('The thing to resume after is gone, so its place in the order is unknown.');
  }
}
