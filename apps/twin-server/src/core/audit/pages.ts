import type { Committed, Store } from '../../storage/contract/collection.ts';
import { AUDIT_KEY, auditLog } from './audit.ts';
import type { AuditEntry, AuditItem, AuditPage, AuditQuery } from './schemas.ts';

type Logged = Committed<number, AuditEntry>;

/** A filter that matches little still answers soon, with a cursor to go on from. */
const MAX_SCANNED = 20_000;
/** Servers' clocks differ, so an earlier entry can bear a later time. */
const CLOCK_SLACK_MS = 60_000;

function matches({ actor, action, thingId }: AuditEntry, query: AuditQuery): boolean {
  return (
    (!query.actor || actor === query.actor || actor === `local:${query.actor}`) &&
    (!query.thingId || thingId === query.thingId) &&
    (!query.action || `${action}.`.startsWith(`${query.action}.`))
  );
}

/** One store's part of the log, newest first, from below the entry numbered `below`. */
async function* entriesOf(
  store: Store,
  below: number,
  from?: number,
  to?: number,
): AsyncGenerator<Logged, undefined> {
  for await (const logged of store.trail(auditLog, AUDIT_KEY, { from, to, newestFirst: true })) {
    if ((logged.after ?? 0) < below) yield logged;
  }
}

/** Merges the stores' logs. A cursor is the time reached, then the entry number reached in each store. */
export async function readAuditPage(stores: readonly Store[], query: AuditQuery): Promise<AuditPage> {
  const [reached, ...positions] = query.cursor?.split('-').map(Number) ?? [];
  const to = reached === undefined ? query.to : Math.min(query.to ?? Infinity, reached + CLOCK_SLACK_MS);
  const sources = await Promise.all(
    stores.map(async (store, index) => {
      const below = positions[index] ?? (store.get(auditLog, AUDIT_KEY) ?? 0) + 1;
      const entries = entriesOf(store, below, query.from, to);
      return { index, below, entries, next: (await entries.next()).value };
    }),
  );
  const items: AuditItem[] = [];
  try {
    for (let scanned = 0; ; scanned++) {
      const source = sources.reduce((one, other) =>
        (other.next?.at ?? -1) > (one.next?.at ?? -1) ? other : one,
      );
      if (!source.next) return { items };
      const { at, change, after = 0 } = source.next;
      if (items.length === (query.limit ?? 100) || scanned === MAX_SCANNED) {
        return { items, cursor: [at, ...sources.map(({ below }) => below)].join('-') };
      }
      if (matches(change, query)) items.push({ id: `${source.index}-${after}`, at, ...change });
      source.below = after;
      source.next = (await source.entries.next()).value;
    }
  } finally {
    await Promise.all(sources.map(({ entries }) => entries.return(undefined)));
  }
}
