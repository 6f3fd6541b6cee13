import type { Cluster } from '../../storage/contract/cluster.ts';
import type { Committed } from '../../storage/contract/collection.ts';
import { isUnavailable } from '../../storage/contract/database.ts';
import { ownerOfKey, partitionOfKey } from '../../storage/contract/partitions.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { ChangeKind } from './kind.ts';

/** Every thing, those of this server's partitions, or the named ones. */
export type Reach = 'all' | 'owned' | readonly string[];

type Listener<Event> = (event: Event) => void;
type Commit = Committed<unknown, unknown>;

const RETRY_MS = 500;

/** Those who follow one kind of change live. A commit is described once, and only if someone wants it. */
export class Followers<Event> {
  readonly #kind: ChangeKind<Event>;
  readonly #store: Store;
  readonly #cluster: Cluster;
  readonly #onError: (error: unknown) => void;
  readonly #ofAll = new Set<Listener<Event>>();
  readonly #ofOwned = new Set<Listener<Event>>();
  readonly #byThing = new Map<string, Set<Listener<Event>>>();
  /** Commits that wait, in order, behind one whose description needs records to be loaded. */
  #waiting: Commit[] | undefined;
  #unsubscribe: (() => void) | undefined;

  constructor(kind: ChangeKind<Event>, store: Store, cluster: Cluster, onError: (error: unknown) => void) {
    this.#kind = kind;
    this.#store = store;
    this.#cluster = cluster;
    this.#onError = onError;
  }

  add(reach: Reach, listener: Listener<Event>): () => void {
    const thingIds = typeof reach === 'string' ? [] : reach;
    if (reach === 'all') this.#ofAll.add(listener);
    if (reach === 'owned') this.#ofOwned.add(listener);
    for (const id of thingIds) this.#byThing.set(id, (this.#byThing.get(id) ?? new Set()).add(listener));
    this.#unsubscribe ??= this.#store.log.subscribe(this.#kind.collection, (commit) => this.#hear(commit));
    return () => {
      if (reach === 'all') this.#ofAll.delete(listener);
      if (reach === 'owned') this.#ofOwned.delete(listener);
      for (const id of thingIds) {
        const listeners = this.#byThing.get(id);
        if (listeners?.delete(listener) && listeners.size === 0) this.#byThing.delete(id);
      }
      if (this.#ofAll.size + this.#ofOwned.size + this.#byThing.size > 0) return;
      this.#unsubscribe?.();
      this.#unsubscribe = undefined;
    };
  }

  #hear(commit: Commit): void {
    const kind = this.#kind;
    if (kind.skipsFrequent && kind.collection.isFrequent?.(commit.change)) return;
    if (this.#ofAll.size === 0 && !this.#isWanted(this.#thingOf(commit))) return;
    if (this.#waiting) {
      this.#waiting.push(commit);
      return;
    }
    const event = this.#store.readFast((reader) => kind.describe(commit, reader));
    if (event instanceof Promise) {
      this.#waiting = [commit];
      void event.catch(() => undefined).then(() => this.#tellWaiting());
    } else {
      this.#tell(commit, event);
    }
  }

  async #tellWaiting(): Promise<void> {
    const waiting = this.#waiting ?? [];
    while (waiting.length > 0) {
      const commits = waiting.slice();
      try {
        const events = await this.#store.read((reader) =>
          commits.map((commit) => this.#kind.describe(commit, reader)),
        );
        for (const [index, commit] of commits.entries()) this.#tell(commit, events[index]);
      } catch (error) {
        this.#onError(error);
        if (isUnavailable(error)) return void setTimeout(() => this.#tellWaiting(), RETRY_MS).unref();
      }
      waiting.splice(0, commits.length);
    }
    this.#waiting = undefined;
  }

  #tell(commit: Commit, event: Event | undefined): void {
    if (event === undefined) return;
    this.#call(this.#ofAll, event);
    if (this.#ofOwned.size + this.#byThing.size === 0) return;
    const thingId = this.#thingOf(commit);
    if (this.#ofOwned.size > 0 && this.#owns(thingId)) this.#call(this.#ofOwned, event);
    this.#call(this.#byThing.get(thingId) ?? [], event);
  }

  #call(listeners: Iterable<Listener<Event>>, event: Event): void {
    for (const listener of listeners) {
      try {
        listener(event);
      } catch (error) {
        this.#onError(error);
      }
    }
  }

  #isWanted(thingId: string): boolean {
    return this.#byThing.has(thingId) || (this.#ofOwned.size > 0 && this.#owns(thingId));
  }

  #owns(thingId: string): boolean {
    return this.#cluster.partitions.has(partitionOfKey(thingId));
  }

  #thingOf(commit: Commit): string {
    return this.#kind.thingOf ? (this.#kind.thingOf(commit) ?? '') : ownerOfKey(commit.key);
  }
}
