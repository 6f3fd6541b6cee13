import { expect, test } from 'vitest';
import { startPostgres } from '../support/postgres.ts';
import { startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';

test.runIf(needs('initdb'))(
  'two servers with embedded brokers say that they need an outside one, until one is left',
  async ({ onTestFinished }) => {
    const postgres = await startPostgres();
    const shared = {
      TWINSEAL_DATABASE_URL: await postgres.createDatabase(),
      TWINSEAL_MASTER_KEY: 'ab'.repeat(32),
    };
    const [one, other] = await Promise.all([startServerProcess(shared), startServerProcess(shared)]);
    onTestFinished(async () => {
      await Promise.all([one.stop(), other.stop()]);
      await postgres.stop();
    });
    const health = async () => (await one.admin.get('/health')).body;

    await expect
      .poll(health, { timeout: 45_000 })
      .toEqual({ status: 'DOWN', waitingFor: ['outside-broker'] });
    await expect.poll(() => one.process.stdout + one.process.stderr).toContain('TWINSEAL_BROKER_URL');
    await other.stop();
    await expect.poll(health).toEqual({ status: 'UP' });
  },
);
