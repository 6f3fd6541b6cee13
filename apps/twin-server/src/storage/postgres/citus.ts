import type pg from 'pg';
import type { Database } from '../contract/database.ts';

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

const EXTENSION = `SELECT FROM pg_extension WHERE extname = 'citus'`;

/** Spreads the large tables over the workers, if the database has the Citus extension. */
export async function distribute(database: Database): Promise<void> {
  const extensions = await database.query(EXTENSION);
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

/**
 * A crash can leave a commit made on the coordinator and only prepared on a worker, and Citus takes up to a
 * minute to finish it. Until then its rows look unchanged: a server would miss the change, and write over it.
 */
export async function finishCommits(client: pg.ClientBase): Promise<void> {
  if ((await client.query(EXTENSION)).rowCount === 0) return;
  // Recovery passes over a worker that it cannot reach.
  const { rows } = await client.query<{ node: string }>(
    `SELECT nodename || ':' || nodeport AS node FROM pg_dist_node WHERE CASE
       WHEN isactive AND noderole = 'primary' AND groupid > 0 THEN NOT citus_check_connection_to_node(nodename, nodeport) END`,
  );
  if (rows[0]) throw new Error(`the Citus worker ${rows[0].node} does not answer`);
  await client.query('SELECT recover_prepared_transactions()');
}
