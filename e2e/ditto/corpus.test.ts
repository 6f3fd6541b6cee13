import { describe } from 'vitest';
import { startPostgres } from '../support/postgres.ts';
import { needs } from '../support/tools.ts';
import { testCorpus } from './corpus.ts';

describe('on SQLite', () => testCorpus(async () => ({})));

describe.runIf(needs('initdb'))('on PostgreSQL', () =>
  testCorpus(async () => ({
    TWINSEAL_DATABASE_URL: await (await startPostgres()).createDatabase(),
    TWINSEAL_MASTER_KEY: 'ab'.repeat(32),
  })),
);
