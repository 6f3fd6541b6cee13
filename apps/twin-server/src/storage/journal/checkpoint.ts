import { parseJson, stringifyJson } from '../../base/json/text.ts';
import { type Database, forRows, type SqlValue, type Statement } from '../contract/database.ts';
import { MAX_KEPT_BYTES } from '../contract/log.ts';
import { pack } from '../trail/packing.ts';
import type { Generation } from './generation.ts';
import type { Tables } from './tables.ts';

// Small slices let commits in between, so a checkpoint never holds up readings for long.
const SLICE_BYTES = 128 * 1024;
/** What a row costs beside its content, in bytes that take as long to write. */
const ROW_BYTES = 256;
const RECORDS_PER_READ = 5000;

const UPSERT_RECORDS = `INSERT INTO records (collection, key, seq, value) VALUES ?rows
  ON CONFLICT (collection, key) DO UPDATE SET seq = excluded.seq, value = excluded.value`;
const INSERT_TRAILS =
  'INSERT INTO trails (collection, key, seq, first_at, last_at, body) VALUES ?rows ON CONFLICT DO NOTHING';

/** Under load a slice grows to twice what was journalled since the last, so the checkpoint always gains. */
function* slices({ spans, seq }: Generation, open: Generation): Generator<Statement[]> {
  const records: SqlValue[][] = [];
  const trails: SqlValue[][] = [];
  let [bytes, journalled] = [0, open.size];
  const take = (): Statement[] => {
    [bytes, journalled] = [0, open.size];
    return [...forRows(UPSERT_RECORDS, records.splice(0)), ...forRows(INSERT_TRAILS, trails.splice(0))];
  };
  for (const [{ collection }, byKey] of spans) {
    for (const [key, { latest, span }] of byKey) {
      const value = latest === undefined ? null : stringifyJson(latest);
      records.push([collection.name, key, seq, value]);
      bytes += ROW_BYTES + (value?.length ?? 0);
      if (span) {
        const first = span.times.reduce((a, b) => Math.min(a, b));
        const last = span.times.reduce((a, b) => Math.max(a, b));
        const body = pack([...span.texts()]);
        trails.push([collection.name, key, seq, first, last, body]);
        bytes += span.changes.reduce((sum, text) => sum + text.length, ROW_BYTES);
      }
      if (bytes >= Math.max(SLICE_BYTES, 2 * (open.size - journalled))) yield take();
    }
  }
  yield take();
}

/**
 * Moves a closed generation from the journal into records and trails. Each record notes the entry
 * that it is good up to, so a crash between slices does no harm.
 */
export async function saveCheckpoint(
  database: Database,
  generation: Generation,
  open: Generation,
  consumed: number,
): Promise<void> {
  const { seq } = generation;
  const unsaved: Statement = {
    sql: 'UPDATE checkpoint SET seq = seq WHERE seq < ?',
    params: [seq],
    guards: true,
  };
  for (const slice of slices(generation, open)) {
    if (!(await database.write([unsaved, ...slice]))) return;
  }
  const needed = consumed >= seq ? seq : Math.min(seq, Math.max(consumed, await overflowSeq(database)));
  await database.write([
    { sql: 'UPDATE checkpoint SET seq = ? WHERE seq < ?', params: [seq, seq], guards: true },
    { sql: 'DELETE FROM records WHERE value IS NULL AND seq <= ?', params: [seq] },
    { sql: 'DELETE FROM journal WHERE seq < ?', params: [needed] },
  ]);
}

/** The entry from which the journal is no larger than consumers may keep it. */
async function overflowSeq(database: Database): Promise<number> {
  const [row] = await database.query<{ seq: number | null }>(
    `SELECT max(seq) AS seq FROM (
       SELECT seq, sum(octet_length(body)) OVER (ORDER BY seq DESC) AS bytes FROM journal
     ) AS sizes WHERE bytes > ?`,
    [MAX_KEPT_BYTES],
  );
  return row?.seq ?? 0;
}

async function checkpointSeq(database: Database): Promise<number> {
  const [row] = await database.query<{ seq: number }>('SELECT seq FROM checkpoint');
  return row?.seq ?? 0;
}

interface RecordRow {
  collection: string;
  key: string;
  seq: number;
  value: string | null;
}

export interface Loaded {
  readonly seq: number;
  /** By `collection/key`: the records that a later checkpoint, unfinished then, had already saved. */
  readonly ahead: ReadonlyMap<string, number>;
}

export async function loadCheckpoint(database: Database, tables: Tables): Promise<Loaded> {
  const seq = await checkpointSeq(database);
  const ahead = new Map<string, number>();
  const pageAfter = (last?: RecordRow): Promise<RecordRow[]> =>
    database.query(
      `SELECT collection, key, seq, value FROM records WHERE (collection, key) > (?, ?)
       ORDER BY collection, key LIMIT ${RECORDS_PER_READ}`,
      [last?.collection ?? '', last?.key ?? ''],
    );
  for (let rows = await pageAfter(); rows.length > 0; ) {
    const next = pageAfter(rows.at(-1));
    for (const row of rows) {
      if (row.seq > seq) ahead.set(`${row.collection}/${row.key}`, row.seq);
      if (row.value === null) continue;
      const { collection, values } = tables.named(row.collection);
      const value = parseJson(row.value);
      values.set(row.key, collection.revive?.(value) ?? value);
    }
    rows = await next;
  }
  return { seq, ahead };
}
