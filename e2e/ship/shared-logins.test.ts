import { expect, test } from 'vitest';
import { basic } from '../../apps/twin-server/test/support/client.ts';
import { startMosquitto } from '../support/brokers.ts';
import { startPostgres } from '../support/postgres.ts';
import { startServerProcess, twinseal } from '../support/server.ts';
import { needs } from '../support/tools.ts';

test.runIf(needs('initdb') && needs('mosquitto'))(
  'servers on one database agree at once on tokens, passwords, idempotency keys and the audit log',
  async ({ onTestFinished }) => {
    const [postgres, broker] = await Promise.all([startPostgres(), startMosquitto()]);
    onTestFinished(postgres.stop);
    const shared = {
      TWINSEAL_DATABASE_URL: await postgres.createDatabase(),
      TWINSEAL_BROKER_URL: broker.url,
      TWINSEAL_MASTER_KEY: 'k'.repeat(32),
    };
    const [one, other] = await Promise.all([startServerProcess(shared), startServerProcess(shared)]);
    const statusOn = async (server, authorization) =>
      (await server.admin.get('/api/fleet/me', { authorization })).status;

    const issue = (server) => server.admin.post('/api/fleet/tokens', { label: 'shared' });
    const issued = await Promise.all(
      Array.from({ length: 20 }, (_, index) => issue(index % 2 ? other : one)),
    );
    const { id, token } = issued[0].body;
    expect(await statusOn(other, `Bearer ${token}`)).toBe(200);
    await one.admin.delete(`/api/fleet/tokens/${id}`);
    expect(await statusOn(other, `Bearer ${token}`)).toBe(401);

    const audited = [];
    for (let cursor = ''; cursor !== undefined; ) {
      const { body } = await other.admin.get(
        `/api/fleet/audit?action=token.create&limit=3${cursor && `&cursor=${cursor}`}`,
      );
      audited.push(...body.items.map(({ target }) => target));
      cursor = body.cursor;
    }
    expect(audited.sort()).toEqual(issued.map(({ body }) => body.id).sort());

    const once = (server) => server.admin.post('/api/2/things', {}, { 'idempotency-key': 'on-both' });
    const made = await Promise.all([one, other, one, other].map(once));
    expect(made.map(({ status, text }) => [status, text])).toEqual(Array(4).fill([201, made[0].text]));

    const reset = twinseal(['reset-password', '--json'], shared);
    expect(await reset.exited).toBe(0);
    for (const server of [one, other]) {
      expect(await statusOn(server, server.admin.headers.authorization)).toBe(401);
      expect(await statusOn(server, basic('admin', JSON.parse(reset.stdout).password))).toBe(200);
      await server.stop();
    }
  },
);
