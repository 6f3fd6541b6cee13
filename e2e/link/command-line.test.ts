import { readFileSync } from 'node:fs';
import mqtt from 'mqtt';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startPostgres } from '../support/postgres.ts';
import { startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';
import { startSite } from './support.ts';

const fixture = new URL('../../apps/twin-server/test/legacy/fixtures/pypi-ascon.json', import.meta.url);

describe.runIf(needs('mosquitto'))('on an outside broker', () => {
  test('a legacy device is imported, and heard on its own topic', async () => {
    const site = await startSite('Mosquitto');
    onTestFinished(() => site.stop());
    const [{ key, message }] = JSON.parse(readFileSync(fixture, 'utf8'));
    const options = [
      '--key',
      key,
      '--fixed-nonce',
      message.nonce,
      '--topic',
      'ut/sensors',
      '--map',
      'humidity=air/rh',
    ];
    expect(await site.cli('legacy', 'import', message.tid, ...options)).toContain('a replay cannot be told');
    const sensor = await mqtt.connectAsync(site.mosquitto!.url);
    onTestFinished(() => sensor.endAsync(true));
    const publish = () =>
      sensor.publishAsync('ut/sensors', JSON.stringify({ payload: message.payload, tid: message.tid }));

    await expect
      .poll(() => publish().then(site.thing(message.tid).features))
      .toEqual({
        sensor: { properties: { temperature: 21.5 } },
        air: { properties: { rh: 40 } },
      });
    expect(await site.cli('legacy', 'list')).toMatch(/ut-sensors:esp01 +ascon-128 +fixed +ut\/sensors/);
    await site.cli('legacy', 'remove', message.tid);
    expect(await site.cli('legacy', 'list')).toContain('No legacy devices');
  });

  test.runIf(needs('initdb'))(
    "the drill passes on both of two servers, whichever owns the drill's device",
    async () => {
      const postgres = await startPostgres();
      const shared = {
        TWINSEAL_DATABASE_URL: await postgres.createDatabase(),
        TWINSEAL_MASTER_KEY: 'ab'.repeat(32),
      };
      const site = await startSite('Mosquitto', shared);
      const second = await startServerProcess({ ...shared, TWINSEAL_BROKER_URL: site.mosquitto!.url });
      onTestFinished(async () => {
        await Promise.all([second.stop(), site.stop()]);
        await postgres.stop();
      });
      const [printed, answer] = [await site.cli('drill'), await second.admin.post('/api/fleet/drill')];
      expect(printed.match(/: refused by the/g)).toHaveLength(5);
      expect(answer.body).toMatchObject({ passed: true });
    },
  );
});
