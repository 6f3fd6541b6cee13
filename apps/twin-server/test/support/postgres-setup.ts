import { startPostgres } from '../../../../e2e/support/postgres.ts';
import { cleanUp } from '../../../../e2e/support/processes.ts';

/** With `TEST_STORE=postgres`, every test server gets a database of its own on one PostgreSQL. */
export async function setup() {
  if (process.env.TEST_STORE !== 'postgres') return undefined;
  const postgres = await startPostgres();
  process.env.TEST_POSTGRES_URL = await postgres.createDatabase();
  return async () => {
    await postgres.stop();
    await cleanUp();
  };
}
