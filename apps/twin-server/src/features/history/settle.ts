import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ThingChange, things } from '../../core/twins/record.ts';
import { type Database, placeholders, type Statement } from '../../storage/contract/database.ts';
import { bundle, type Filed, parseSegment, unpack } from '../../storage/trail/packing.ts';
import { appendHarvests } from './append.ts';
import { Harvest } from './harvest.ts';

// These bound the memory and the transaction of one round.
const ROWS_PER_ROUND = 1000;
const STORED_BYTES_PER_ROUND = 1024 * 1024;
const TEXT_PER_ROUND = 4 * 1024 * 1024;
const SERIES_PER_ROUND = 2000;
const SLICE_MS = 2;
/** Reading any of a bundle unpacks all of it. */
const MAX_BUNDLE_TEXT = 2 * 1024 * 1024;

const MOVE_MARK = `INSERT INTO history_marks (thing, seq) VALUES (?, ?)
  ON CONFLICT (thing) DO UPDATE SET seq = excluded.seq WHERE history_marks.seq = ?`;

interface Row {
  key: string;
  mark: number;
  seq: number;
  first_at: number;
  last_at: number;
  body: Uint8Array;
}

export interface SettleOptions {
  readonly maxSeries: number;
  /** Where summaries are cut within each hour of UTC, in ms and in order. By default only at its start. */
  readonly phases?: readonly number[];
  onExcess?(thingId: string): void;
}

/** What one round does for one thing. */
class Settlement {
  readonly harvest: Harvest;
  readonly #rows: Row[] = [];
  readonly #segments: Filed[] = [];
  #textLength = 0;

  constructor(maxSeries: number) {
    this.harvest = new Harvest({ maxSeries });
  }

  add(row: Row, segments: readonly Filed[]): void {
    this.#rows.push(row);
    for (const segment of segments) {
      this.#segments.push(segment);
      this.#textLength += segment.text.length;
    }
  }

  /** The mark says how far history has come, so each point is in exactly one of the two places. */
  statements(): Statement[] {
    const rows = this.#rows;
    const last = rows.at(-1);
    if (!last) return [];
    const { key, mark, seq } = last;
    const moveMark = { sql: MOVE_MARK, params: [key, seq, mark], guards: true };
    if (rows.length === 1 || this.#textLength > MAX_BUNDLE_TEXT) return [moveMark];
    const times = [Math.min(...rows.map((row) => row.first_at)), Math.max(...rows.map((row) => row.last_at))];
    return [
      moveMark,
      {
        sql: 'DELETE FROM trails WHERE collection = ? AND key = ? AND seq > ? AND seq < ?',
        params: [things.name, key, mark, seq],
      },
      {
        sql: 'UPDATE trails SET first_at = ?, last_at = ?, body = ? WHERE collection = ? AND key = ? AND seq = ?',
        params: [...times, bundle(this.#segments), things.name, key, seq],
      },
    ];
  }
}

/**
 * Turns the things' filed trail segments into history chunks, and bundles those segments. It stops
 * early if another server has settled one of them meanwhile.
 */
export async function settle(
  database: Database,
  thingIds: readonly string[],
  options: SettleOptions,
): Promise<void> {
  for (let left = thingIds; left.length > 0; ) {
    const rows = await unsettledRows(database, left);
    const settlements = await harvestRound(rows, options.maxSeries);
    if (settlements.size === 0) return;
    const statements: Statement[] = [];
    const harvests = new Map<string, Harvest>();
    for (const [thingId, settlement] of settlements) {
      settlement.harvest.trim();
      if (settlement.harvest.dropped > 0) options.onExcess?.(thingId);
      harvests.set(thingId, settlement.harvest);
      statements.push(...settlement.statements());
      await nextTurn();
    }
    const appends = await appendHarvests(database, harvests, options);
    if (!(await database.write([...statements, ...appends]))) return;
    // Rows come by key, so only the last thing of a round can have more.
    const done = new Set([...settlements.keys()].slice(0, -1));
    left = left.filter((thingId) => !done.has(thingId));
  }
}

function unsettledRows(database: Database, thingIds: readonly string[]): Promise<Row[]> {
  return database.query<Row>(
    `SELECT key, mark, seq, first_at, last_at, body FROM (
       SELECT key, trails.seq, coalesce(history_marks.seq, 0) AS mark,
         sum(length(body)) OVER (ORDER BY key, trails.seq) - length(body) AS bytes_before
       FROM trails LEFT JOIN history_marks ON thing = key
       WHERE collection = ? AND key IN ${placeholders(thingIds.length)} AND trails.seq > coalesce(history_marks.seq, 0)
       ORDER BY key, trails.seq LIMIT ${ROWS_PER_ROUND}
     ) AS chosen JOIN trails USING (key, seq)
     WHERE collection = ? AND bytes_before < ${STORED_BYTES_PER_ROUND} ORDER BY key, seq`,
    [things.name, ...thingIds, things.name],
  );
}

async function harvestRound(rows: readonly Row[], maxSeries: number): Promise<Map<string, Settlement>> {
  const settlements = new Map<string, Settlement>();
  let [textLength, seriesCount, pauseAt] = [0, 0, performance.now() + SLICE_MS];
  for (const row of rows) {
    const known = settlements.get(row.key);
    if (textLength > TEXT_PER_ROUND || (!known && seriesCount > SERIES_PER_ROUND)) break;
    const settlement = known ?? new Settlement(maxSeries);
    settlements.set(row.key, settlement);
    const segments = await unpack(row);
    settlement.add(row, segments);
    seriesCount -= settlement.harvest.runs.size;
    for (const { text } of segments) {
      settlement.harvest.add(parseSegment<unknown, ThingChange>(text)[2]);
      textLength += text.length;
      if (performance.now() < pauseAt) continue;
      await nextTurn();
      pauseAt = performance.now() + SLICE_MS;
    }
    seriesCount += settlement.harvest.runs.size;
  }
  return settlements;
}
