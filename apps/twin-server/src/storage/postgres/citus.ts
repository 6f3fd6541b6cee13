import type { PostgresDatabase } from './database.ts';

/** The tables that grow with the fleet, and the column that picks each row's shard. It follows from the thing id. */
const DISTRIBUTED = {
  states: 'part',
  terms: 'part',
  changes: 'part',
  filings: 'part',
  trails: 'key',
  history: 'thing',
  history_marks: 'thing',
  history_summaries: 'thing',
  history_incidents: 'thing',
};

/** Spreads the large tables over the workers, if the database has the Citus extension. */
export async function distribute(database: PostgresDatabase): Promise<void> {
  const extensions = await database.query(`SELECT FROM pg_extension WHERE extname = 'citus'`);
  if (extensions.length === 0) return;
  for (const [table, column] of Object.entries(DISTRIBUTED)) {
    const known = await database.query(
      `SELECT FROM pg_dist_partition WHERE logicalrelid = ?::regclass AND partmethod = 'h'`,
      [table],
    );
    if (known.length > 0) continue;
    await database.write([
      { sql: 'SELECT create_distributed_table(?, ?)', params: [table, column] },
      { sql: 'SELECT truncate_local_data_after_distributing_table(?)', params: [table] },
    ]);
  }
}
