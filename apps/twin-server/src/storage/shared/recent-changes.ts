import type { Committed } from '../contract/collection.ts';
import type { LogEntry } from '../contract/log.ts';

const MAX_CHANGES = 8000;

type Named = Committed<unknown, unknown> & { readonly name: string };

/** The latest commits, so that a consumer that keeps up need not read the database. */
export class RecentChanges {
  /** By position, rising. */
  readonly #commits: { position: number; changes: readonly Named[] }[] = [];
  #count = 0;
  /** Every commit after this one is held. Nothing is held until a consumer asks. */
  #from: number | undefined;
  /** Where each consumer last read from. Its set of collections stands for it. */
  readonly #readers = new Map<ReadonlySet<string>, number>();

  /** Holds the commits after `position` from now on, unless it is doing so already. */
  start(position: number): void {
    this.#from ??= position;
  }

  clear(): void {
    this.#from = undefined;
    this.#commits.length = 0;
    this.#count = 0;
    this.#readers.clear();
  }

  add(position: number, changes: readonly Named[]): void {
    if (this.#from === undefined) return;
    const index = this.#commits.findLastIndex((commit) => commit.position < position) + 1;
    this.#commits.splice(index, 0, { position, changes });
    this.#count += changes.length;
    if (this.#count <= MAX_CHANGES) return;
    while (this.#count > MAX_CHANGES) this.#dropOldest();
    // These have stopped, or now read the database.
    for (const [reader, after] of this.#readers) if (after < (this.#from ?? 0)) this.#readers.delete(reader);
  }

  /** The changes after `after` and up to `upTo`, or undefined if some are not held. */
  between(after: number, upTo: number, collections: ReadonlySet<string>): LogEntry[] | undefined {
    if (this.#from === undefined) return undefined;
    this.#readers.set(collections, after);
    if (after < this.#from) return undefined;
    this.#dropRead();
    const entries: LogEntry[] = [];
    const first = this.#commits.findLastIndex(({ position }) => position <= after) + 1;
    for (const { position, changes } of this.#commits.slice(first)) {
      if (position > upTo) break;
      for (const change of changes)
        if (collections.has(change.name)) entries.push({ position, collection: change.name, change });
    }
    return entries;
  }

  /** What all have read would only keep the collector busy. */
  #dropRead(): void {
    const oldest = Math.min(...this.#readers.values());
    while ((this.#commits[0]?.position ?? Number.POSITIVE_INFINITY) <= oldest) this.#dropOldest();
  }

  #dropOldest(): void {
    const oldest = this.#commits.shift();
    this.#count -= oldest?.changes.length ?? 0;
    this.#from = Math.max(this.#from ?? 0, oldest?.position ?? 0);
  }
}
