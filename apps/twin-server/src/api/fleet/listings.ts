import { randomUUID } from 'node:crypto';
import type { Channel, Cluster } from '../../storage/contract/cluster.ts';

/** In all listings together. The ones that were used longest ago go first. */
const MAX_KEPT_IDS = 200_000;
const MAX_LISTINGS = 500;
const KEPT_MS = 10 * 60_000;
const ANSWER_WITHIN_MS = 500;

export interface Slice {
  readonly thingIds: string[];
  readonly total: number;
}

export interface SliceQuery {
  readonly asOf: string;
  /** Who asked for what. */
  readonly question: string;
  readonly offset: number;
  readonly limit: number;
}

interface Listing {
  readonly question: string;
  readonly total: number;
  /** It may hold fewer than `total`. */
  readonly size: number;
  readonly sortedIds: () => readonly string[];
  usedAt: number;
}

const questions: Channel<SliceQuery & { id: string }> = { name: 'fleet-listing-questions' };
const answers: Channel<Slice & { id: string }> = { name: 'fleet-listing-answers' };

/** Keeps the order of a list whose rows move, so that its later pages follow on from the first. */
export class Listings {
  readonly #cluster: Cluster;
  readonly #kept = new Map<string, Listing>();
  readonly #waiting = new Map<string, (slice: Slice) => void>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    cluster.subscribe(questions, (query) => {
      const slice = this.#sliceOf(query);
      if (slice) cluster.publish(answers, { ...slice, id: query.id });
    });
    cluster.subscribe(answers, (answer) => this.#waiting.get(answer.id)?.(answer));
  }

  /** Returns the listing's name. Most are never paged, so `sortedIds` is called only when one is. */
  keep(listing: Omit<Listing, 'usedAt'>): string {
    const asOf = randomUUID();
    let sorted: readonly string[] | undefined;
    const sortedIds = (): readonly string[] => {
      sorted ??= listing.sortedIds();
      return sorted;
    };
    this.#kept.set(asOf, { ...listing, sortedIds, usedAt: performance.now() });
    this.tidy();
    return asOf;
  }

  /** From this server or from the one that made the listing. Undefined once it is forgotten. */
  async find(query: SliceQuery): Promise<Slice | undefined> {
    if (this.#kept.has(query.asOf)) return this.#sliceOf(query);
    const id = randomUUID();
    return new Promise<Slice | undefined>((resolve) => {
      this.#waiting.set(id, resolve);
      setTimeout(resolve, ANSWER_WITHIN_MS, undefined).unref();
      this.#cluster.publish(questions, { ...query, id });
    }).finally(() => this.#waiting.delete(id));
  }

  tidy(): void {
    let ids = [...this.#kept.values()].reduce((sum, { size }) => sum + size, 0);
    for (const [asOf, { size, usedAt }] of this.#kept) {
      if (ids <= MAX_KEPT_IDS && this.#kept.size <= MAX_LISTINGS && performance.now() - usedAt < KEPT_MS)
        return;
      this.#kept.delete(asOf);
      ids -= size;
    }
  }

  #sliceOf({ asOf, question, offset, limit }: SliceQuery): Slice | undefined {
    const listing = this.#kept.get(asOf);
    if (listing?.question !== question || Math.min(offset + limit, listing.total) > listing.size)
      return undefined;
    this.#kept.delete(asOf);
    this.#kept.set(asOf, listing);
    listing.usedAt = performance.now();
    return { thingIds: listing.sortedIds().slice(offset, offset + limit), total: listing.total };
  }
}
