import { expect, test } from 'vitest';
import { dump, query, startPostgres } from '../support/postgres.ts';
import { needs } from '../support/tools.ts';
import { startDevice, startSite } from './support.ts';

test.runIf(needs('initdb'))(
  'on PostgreSQL, a command does not run again when old twin data is put back after a kill',
  async ({ onTestFinished }) => {
    const postgres = await startPostgres();
    const url = await postgres.createDatabase();
    const site = await startSite('embedded', {
      TWINSEAL_DATABASE_URL: url,
      TWINSEAL_MASTER_KEY: 'ab'.repeat(32),
    });
    onTestFinished(async () => {
      await site.stop();
      await postgres.stop();
    });
    const thing = await site.register('restored');
    const first = await thing.command('first', { timeoutMs: 600_000 });
    await site.server.stop();
    const copy = dump(url, '--schema=twinseal_data');
    await site.server.start();

    const ran: string[] = [];
    const killed = site.server.process;
    const onCommand = ({ subject }) => {
      ran.push(subject);
      killed.child.kill('SIGKILL');
    };
    const starting = startDevice(thing.bundle, { onCommand });
    await killed.exited;
    await query(url, `DROP SCHEMA twinseal_data CASCADE; ${copy}`);
    await site.server.start();
    await starting;

    await expect
      .poll(await thing.command('after', { timeoutMs: 600_000 }), { timeout: 90_000 })
      .toBe('acknowledged');
    expect([await first(), ran]).toEqual(['unknown', ['first', 'after']]);
  },
);
