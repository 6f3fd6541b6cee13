import { clock } from '../../base/time/clock.ts';
import type { Store } from '../../storage/contract/collection.ts';
import type { Retention } from '../retention/retention.ts';
import { KINDS } from './kinds.ts';
import { eventGroups, groupId, type Tally, withTally } from './record.ts';
import type { EventKind } from './schemas.ts';

const MAX_DETAIL_LENGTH = 300;
const GROUPS_PER_TRANSACTION = 1000;
const DAY_MS = 86_400_000;
const KEEP_LOUD_MS = 90 * DAY_MS;
const KEEP_QUIET_MS = 7 * DAY_MS;

type OpenTally = { -readonly [Field in keyof Tally]: Tally[Field] };

/** Counts refusals in memory, and writes each device's and kind's count once per flush. */
export class SecurityEvents {
  readonly #data: Store;
  readonly #onFlush: (tally: Tally) => void;
  readonly #tallies = new Map<string, OpenTally>();
  #written: Promise<unknown> = Promise.resolve();

  constructor(data: Store, onFlush: (tally: Tally) => void = () => {}) {
    this.#data = data;
    this.#onFlush = onFlush;
  }

  /**
   * Cheap enough to call for every frame of a flood. `device` must be one that is registered: pass
   * undefined for any other traffic, which shares one group per kind. `detail` is shown to users.
   */
  report(
    kind: EventKind,
    device: { readonly thingId?: string } | undefined,
    detail: string,
    count = 1,
  ): void {
    const now = clock.now();
    this.#add({ kind, thingId: device?.thingId ?? null, count, firstAt: now, lastAt: now, detail });
  }

  /** Resolves once everything reported so far is in the store. */
  flush(): Promise<void> {
    const flushed = this.#written.then(() => this.#writeAll());
    this.#written = flushed.catch(() => {});
    return flushed;
  }

  /** Drops the groups to which nothing has been added for a long time. */
  async expire(retention: Pick<Retention, 'horizon' | 'removed'>): Promise<void> {
    const [loud, quiet] = [retention.horizon(KEEP_LOUD_MS), retention.horizon(KEEP_QUIET_MS)];
    const isOld = (group: Tally | undefined): boolean =>
      group !== undefined && group.lastAt < (KINDS[group.kind].loud ? loud : quiet);
    let removed = 0;
    for await (const page of this.#data.scan(eventGroups)) {
      const old = page.filter(({ value }) => isOld(value));
      if (old.length === 0) continue;
      removed += await this.#data.transact((transaction) => {
        const stillOld = old.filter(({ key }) => isOld(transaction.get(eventGroups, key)));
        for (const { key } of stillOld) transaction.write(eventGroups, key, null);
        return stillOld.length;
      });
    }
    retention.removed('security events', removed, quiet);
  }

  #add(addition: OpenTally): void {
    const id = groupId(addition.kind, addition.thingId);
    const tally = this.#tallies.get(id);
    if (!tally) {
      this.#tallies.set(id, addition);
      return;
    }
    tally.count += addition.count;
    tally.firstAt = Math.min(tally.firstAt, addition.firstAt);
    if (addition.lastAt < tally.lastAt) return;
    tally.lastAt = addition.lastAt;
    tally.detail = addition.detail;
  }

  async #writeAll(): Promise<void> {
    const waiting = [...this.#tallies.values()];
    this.#tallies.clear();
    try {
      while (waiting.length > 0) {
        await this.#write(waiting.slice(0, GROUPS_PER_TRANSACTION));
        waiting.splice(0, GROUPS_PER_TRANSACTION).forEach(this.#onFlush);
      }
    } finally {
      // What a failing store did not take waits for the next flush.
      for (const tally of waiting) this.#add(tally);
    }
  }

  #write(tallies: readonly Tally[]): Promise<void> {
    return this.#data.transact((transaction) => {
      for (const tally of tallies) {
        const id = groupId(tally.kind, tally.thingId);
        const detail = tally.detail.slice(0, MAX_DETAIL_LENGTH);
        transaction.write(eventGroups, id, withTally(transaction.get(eventGroups, id), { ...tally, detail }));
      }
    });
  }
}
