import { linkStatuses } from '../../core/devices/link-status.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import { eventGroups } from '../../core/events/record.ts';
import { things } from '../../core/twins/record.ts';
import { alertRecords } from '../../features/alerts/record.ts';
import { commandRecords } from '../../link/commands/record.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { Feed } from './feed.ts';

const FLUSH_MS = 100;
const RECHECK_MS = 1000;

/** Routes each commit to the feeds that show its thing. A thing that nobody shows costs one lookup. */
export class Feeds {
  readonly #all = new Set<Feed>();
  readonly #byThing = new Map<string, Set<Feed>>();

  constructor({ data, vault, lifecycle }: Pick<Foundation, 'data' | 'vault' | 'lifecycle'>) {
    const touch = ({ key }: { key: string }): void => this.#touch(key);
    data.watch(things, touch);
    data.watch(linkStatuses, touch);
    vault.watch(deviceRecords, touch);
    data.watch(commandRecords, ({ after }) => {
      if (after) for (const feed of this.#byThing.get(after.thingId) ?? []) feed.commandChanged(after);
    });
    data.watch(eventGroups, ({ key, before, after }) => {
      for (const feed of this.#following('events', (after ?? before)?.thingId ?? null)) {
        if (after) feed.eventChanged(key, after);
        else feed.listChanged('events');
      }
    });
    data.watch(alertRecords, ({ key, before, after }) => {
      if (!before?.episode && !after?.episode) return;
      for (const feed of this.#following('alerts', (after ?? before)?.thingId ?? null)) {
        if (after) feed.alertChanged(key, after);
        else feed.listChanged('alerts');
      }
    });
    lifecycle.every(RECHECK_MS, () => {
      for (const feed of this.#all) feed.recheck();
    });
    lifecycle.every(FLUSH_MS, () => {
      for (const feed of this.#all) feed.flush();
    });
  }

  /** Returns the way to remove it. */
  add(feed: Feed): () => void {
    this.#all.add(feed);
    for (const id of feed.thingIds)
      this.#byThing.set(id, (this.#byThing.get(id) ?? new Set<Feed>()).add(feed));
    return () => {
      this.#all.delete(feed);
      for (const id of feed.thingIds) {
        const feeds = this.#byThing.get(id);
        feeds?.delete(feed);
        if (feeds?.size === 0) this.#byThing.delete(id);
      }
    };
  }

  #touch(thingId: string): void {
    const feeds = this.#byThing.get(thingId);
    if (feeds) for (const feed of feeds) feed.thingChanged(thingId);
  }

  /** Also marks the thing, whose row counts its events and alerts. */
  #following(list: 'events' | 'alerts', thingId: string | null): Feed[] {
    if (thingId !== null) this.#touch(thingId);
    return [...this.#all].filter(({ query }) => query[list] || query.device === thingId);
  }
}
