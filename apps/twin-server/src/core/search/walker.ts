import type { Filter } from '../../base/rql/parse.ts';
import type { ScanQuery } from '../../storage/contract/scan.ts';
import { storedTerm } from '../../storage/contract/scan.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { ChangeFeed } from '../changes/feed.ts';
import type { Actor } from '../entities/actor.ts';
import type { Scope } from '../policies/scope.ts';
import { isLive, type LiveThing, type ThingRecord, things } from '../twins/record.ts';
import { chooseScan } from './candidates.ts';
import { byNamespaces, lookupsFor } from './lookups.ts';
import { Slices } from './slices.ts';
import { Turns } from './turns.ts';
import { Visibility } from './visibility.ts';

/** The things whose policies are loaded and asked together. */
const THINGS_AT_ONCE = 512;
const PAGE_IN_MEMORY = 4096;
const PAGE_FOR_FEW = 128;

const NOBODY: Actor = { subject: '', subjects: [] };

/** What narrows a walk. It may still come by other things, so the test must decide. */
export interface Walk {
  readonly filter?: Filter | undefined;
  readonly namespaces?: readonly string[] | undefined;
  readonly thingIds?: readonly string[] | undefined;
  /** Only the things whose ids come later. */
  readonly after?: string | undefined;
  /** Things in memory come in no order without this, which is quicker. */
  readonly isById?: boolean;
  /** Set if the walk will be left after a page of matches. */
  readonly wantsFew?: boolean;
  readonly signal?: AbortSignal | undefined;
}

/** Walks the things that an actor may see, and lets other work in between. */
export class Walker {
  /** Then a walk through every thing is quick, and indexes would only take memory. */
  readonly isInMemory: boolean;
  readonly #data: Store;
  readonly #visibility: Visibility;
  readonly #turns = new Turns();

  constructor(data: Store, changes: ChangeFeed, isInMemory = data.database.dialect === 'sqlite') {
    this.isInMemory = isInMemory;
    this.#data = data;
    this.#visibility = new Visibility(changes);
  }

  /** Pages of what `test` makes of things, given the part of each that the actor may read. */
  async *pages<Item>(
    actor: Actor,
    walk: Walk,
    test: (record: LiveThing, readable: Scope) => Item | undefined,
  ): AsyncGenerator<Item[]> {
    const query = await this.#queryFor(actor, walk);
    const isWhole = Object.keys(query).length === 0;
    const pageSize = walk.wantsFew ? PAGE_FOR_FEW : THINGS_AT_ONCE;
    const readCheck = this.#visibility.readCheckFor(actor);
    const slices = new Slices(this.#turns, actor.subject, walk.signal);
    try {
      for await (const page of this.#data.scan(things, {
        ...query,
        anyOrder: !walk.isById,
        pageSize: this.isInMemory ? PAGE_IN_MEMORY : pageSize,
      })) {
        for (let start = 0; start < page.length; start += pageSize) {
          const records: LiveThing[] = [];
          for (const { value } of page.slice(start, start + pageSize)) if (isLive(value)) records.push(value);
          const scopes = await slices.run(() =>
            this.#data.readFast((reader) => readCheck.scopesOf(reader, records)),
          );
          if (isWhole) readCheck.note(records, scopes);
          const items: Item[] = [];
          await slices.forEach(records.length, (index) => {
            const record = records[index];
            const scope = scopes[index];
            const item = record && scope?.any ? test(record, scope) : undefined;
            if (item !== undefined) items.push(item);
          });
          if (items.length > 0) yield items;
        }
      }
      if (isWhole) readCheck.complete();
    } finally {
      slices.end();
    }
  }

  /** Has every policy in memory compiled, which would otherwise fall to the first search after a start. */
  async warmUp(): Promise<void> {
    if (this.isInMemory) await this.pages(NOBODY, {}, () => undefined).next();
  }

  async #queryFor(
    actor: Actor,
    { filter, namespaces, thingIds, after, wantsFew }: Walk,
  ): Promise<ScanQuery<ThingRecord>> {
    let query: ScanQuery<ThingRecord> = thingIds ? { among: thingIds } : {};
    if (!thingIds && !this.isInMemory) {
      const lookups = [
        ...(filter ? lookupsFor(filter) : []),
        ...(namespaces ? byNamespaces(namespaces) : []),
      ];
      query = await chooseScan(this.#data, actor, lookups, !wantsFew);
    }
    if (after === undefined) return query;
    const term = query.index && query.among?.[0];
    return { ...query, after: term === undefined ? { key: after } : { key: after, term: storedTerm(term) } };
  }
}
