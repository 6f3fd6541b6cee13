import { connectDevice } from '@twinseal/device';
import { expect, test } from 'vitest';
import { startMosquitto } from '../support/brokers.ts';
import { startPostgres } from '../support/postgres.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';

const read = async (server: ServerProcess, path: string) =>
  JSON.parse((await server.admin.get(`/api/fleet/${path}`)).text);

test.runIf(needs('initdb') && needs('mosquitto'))(
  'two servers share a change of master key, a rollout and an alert',
  async ({ onTestFinished }) => {
    const [postgres, broker] = await Promise.all([startPostgres(), startMosquitto()]);
    const nextKey = 'n'.repeat(32);
    const environment = {
      TWINSEAL_MASTER_KEY: 'k'.repeat(32),
      TWINSEAL_NEXT_MASTER_KEY: nextKey,
      TWINSEAL_BROKER_URL: broker.url,
      TWINSEAL_DATABASE_URL: await postgres.createDatabase(),
    };
    const servers = await Promise.all([startServerProcess(environment), startServerProcess(environment)]);
    const [one, other] = servers;
    onTestFinished(async () => {
      await Promise.all(servers.map((server) => server.stop()));
      await postgres.stop();
    });

    await Promise.all(servers.map((server) => server.admin.post('/api/fleet/master-key/change')));
    expect((await read(other, 'audit?action=master-key')).items).toHaveLength(1);
    const { bundle, path } = await one.register('field:1');
    expect(await read(other, 'devices/field:1/bundle')).toEqual(bundle);

    const condition = {
      type: 'threshold',
      feature: 'wind',
      property: 'speed',
      direction: 'above',
      limit: 10,
    };
    await other.admin.post('/api/fleet/alert-rules', { name: 'Windy', condition });
    const device = await connectDevice(path);
    onTestFinished(() => device.close());
    await device.report({ wind: { speed: 14 } });
    await device.flush();
    await other.admin.post('/api/fleet/rollouts', { select: {} });
    for (const server of servers) {
      await expect
        .poll(() => read(server, 'alerts'))
        .toMatchObject({ items: [{ state: 'firing', timesFired: 1 }] });
      await expect
        .poll(() => read(server, 'rollouts'))
        .toMatchObject({ items: [{ state: 'finished', rotated: 1 }] });
    }

    await one.stop();
    await one.start({ TWINSEAL_MASTER_KEY: nextKey, TWINSEAL_NEXT_MASTER_KEY: undefined });
    expect((await read(one, 'devices/field:1/bundle')).keyVersion).toBe(2);
  },
);
