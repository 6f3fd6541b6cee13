import type { Settings } from '../../base/settings/settings.ts';
import { policies } from '../../core/policies/record.ts';
import { things } from '../../core/twins/record.ts';
import { type Database, placeholders } from '../../storage/contract/database.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** The oldest time that is kept of each kind of past. */
export interface Horizons {
  readonly history: number;
  readonly revisions: number;
  readonly logs: number;
}

export function horizonsAt(
  now: number,
  { historyDays, revisionHours, auditDays }: Pick<Settings, 'historyDays' | 'revisionHours' | 'auditDays'>,
): Horizons {
  return {
    history: now - historyDays * DAY_MS,
    revisions: now - revisionHours * HOUR_MS,
    logs: now - auditDays * DAY_MS,
  };
}

/** A trail segment goes only once its points are in history. */
export async function pruneThings(database: Database, thingIds: string[], horizons: Horizons): Promise<void> {
  if (thingIds.length === 0) return;
  const listed = placeholders(thingIds.length);
  await database.write([
    {
      sql: `DELETE FROM trails WHERE collection = ? AND key IN ${listed} AND last_at < ?
            AND seq <= (SELECT seq FROM history_marks WHERE thing = trails.key)`,
      params: [things.name, ...thingIds, horizons.revisions],
    },
    {
      sql: `DELETE FROM history WHERE thing IN ${listed} AND last_at < ?`,
      params: [...thingIds, horizons.history],
    },
  ]);
}

export async function pruneOtherTrails(database: Database, horizons: Horizons): Promise<void> {
  await database.write([
    {
      sql: 'DELETE FROM trails WHERE collection = ? AND last_at < ?',
      params: [policies.name, horizons.revisions],
    },
    // A range, unlike LIKE, can use the index. It holds every name that starts with "log:".
    {
      sql: `DELETE FROM trails WHERE collection > 'log:' AND collection < 'log;' AND last_at < ?`,
      params: [horizons.logs],
    },
  ]);
}
