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

  /** Holds the commits after `position` from now on, unless it is doing so already. */
  start(position: number): void {
    this.#from ??= position;
  }

  clear(): void {
    this.#from = undefined;
    this.#commits.length = 0;
    this.#count = 0;
  }

  add(position: number, changes: readonly Named[]): void {
    if (this.#from === undefined) return;
    const index = this.#commits.findLastIndex((commit) => commit.position < position) + 1;
    this.#commits.splice(index, 0, { position, changes });
    this.#count += changes.length;
    while (this.#count > MAX_CHANGES) {
      const oldest = this.#commits.shift();
      this.#count -= oldest?.changes.length ?? 0;
      this.#from = Math.max(this.#from, oldest?.position ?? 0);
    }
  }

  /** The changes after `after` and up to `upTo`, or undefined if some are not held. */
  between(after: number, upTo: number, collections: ReadonlySet<string>): LogEntry[] | undefined {
    if (this.#from === undefined || after < this.#from) return undefined;
    const entries: LogEntry[] = [];
    const first = this.#commits.findLastIndex(({ position }) => position <= after) + 1;
    for (const { position, changes } of this.#commits.slice(first)) {
      if (position > upTo) break;
      for (const change of changes)
        if (collections.has(change.name)) entries.push({ position, collection: change.name, change });
    }
    return entries;
  }
}
