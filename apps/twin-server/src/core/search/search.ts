import { First } from '../../base/first.ts';
import type { Fields } from '../../base/json/fields.ts';
import type { JsonObject } from '../../base/json/json.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { Actor } from '../entities/actor.ts';
import { Guard } from '../twins/guard.ts';
import { projectThing } from '../twins/read.ts';
import { findThing, type LiveThing } from '../twins/record.ts';
import { type Criteria, createMatcher } from './matcher.ts';
import { BY_THING_ID, invalidOption } from './options.ts';
import { Order, type Position } from './order.ts';
import type { Walker } from './walker.ts';

/** Of more matches than this, only the ids are held. */
const MAX_HELD_RECORDS = 1000;

/** Who searches for what, and the signal that says they have left. */
export interface Query extends Criteria {
  readonly actor: Actor;
  readonly fields?: Fields | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface Hit {
  readonly thingId: string;
  readonly position: Position;
  /** As it was when it matched. */
  readonly record: LiveThing | undefined;
}

export interface Shown {
  readonly thingId: string;
  readonly thing: JsonObject;
}

/** Gives the next `count` matches, and fewer only at the end. */
export type NextMatches = (count: number) => Promise<Shown[]>;

/** Ditto's search. Indexes only narrow the walk, and are written with the things, so it sees every write. */
export class Search {
  readonly #data: Store;
  readonly #walker: Walker;

  constructor(data: Store, walker: Walker) {
    this.#data = data;
    this.#walker = walker;
  }

  async count(query: Query): Promise<number> {
    const { filter, match } = createMatcher(query);
    let count = 0;
    for await (const page of this.#walker.pages(query.actor, { ...query, filter }, match))
      count += page.length;
    return count;
  }

  /** The first `count` matches, of those that come later than `after`. */
  async first(query: Query, count: number, after?: Position): Promise<Hit[]> {
    const { filter, match } = createMatcher(query);
    const sort = query.sort ?? [BY_THING_ID];
    const order = new Order(sort);
    const isById = sort[0]?.path[0] === 'thingId' && !sort[0].descending;
    const holdsRecords = count <= MAX_HELD_RECORDS;
    const walk = {
      ...query,
      filter,
      isById,
      wantsFew: isById && holdsRecords,
      after: isById && after ? String(after[0]) : undefined,
    };
    const first = new First<Hit>(count, (left, right) => order.compare(left.position, right.position));
    const pages = this.#walker.pages(query.actor, walk, (record, readable): Hit | undefined => {
      const visible = match(record, readable);
      const position = visible && order.positionOf(visible);
      if (!position || (!isById && after && order.compare(position, after) <= 0)) return undefined;
      const hit = { thingId: record.thing.thingId, position, record: holdsRecords ? record : undefined };
      if (isById) return hit;
      // At once, so that the many that are not kept cost the collector nothing.
      first.offer(hit);
      return undefined;
    });
    const hits: Hit[] = [];
    for await (const page of pages) if (hits.push(...page) >= count) break;
    return isById ? hits.slice(0, count) : first.sorted();
  }

  /** What the actor may read of these things now, less those that no longer match. */
  show(query: Query, hits: readonly Pick<Hit, 'thingId' | 'record'>[]): Promise<Shown[]> {
    const { actor, fields } = query;
    const { match } = createMatcher(query);
    return this.#data.read((reader) =>
      hits.flatMap(({ thingId, record = findThing(reader, thingId) }) => {
        const readable = new Guard(reader).rights(actor, record).readThing;
        if (!record || !readable.any || !match(record, readable)) return [];
        return { thingId, thing: projectThing(reader, actor, record, readable, fields) };
      }),
    );
  }

  /**
   * Every match, for a reader who takes them at its own pace. The order is fixed now; each thing is
   * read, and checked again, when its turn comes.
   */
  async all(query: Query, afterThingId?: string): Promise<NextMatches> {
    const after =
      afterThingId === undefined
        ? undefined
        : await this.#data.read((reader) => positionOf(reader, query, afterThingId));
    const ids = (await this.first(query, Number.POSITIVE_INFINITY, after))
      .map(({ thingId }) => thingId)
      .reverse();
    return async (count) => {
      const shown: Shown[] = [];
      while (shown.length < count && ids.length > 0) {
        const next = ids.splice(shown.length - count).reverse();
        shown.push(
          ...(await this.show(
            query,
            next.map((thingId) => ({ thingId, record: undefined })),
          )),
        );
      }
      return shown;
    };
  }
}

function positionOf(reader: Reader, { actor, sort = [BY_THING_ID] }: Query, thingId: string): Position {
  if (sort.length === 1) return [thingId];
  const record = findThing(reader, thingId);
  const readable = new Guard(reader).rights(actor, record).readThing;
  const visible = record && readable.any && createMatcher({ sort }).match(record, readable);
  if (visible) return new Order(sort).positionOf(visible);
  throw invalidOption('The thing to resume after is gone, so its place in the order is unknown.');
}
