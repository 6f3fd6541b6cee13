import { readFileSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { connectDevice } from '@twinseal/device';
import { connectAsync } from 'mqtt';
import { beforeAll, describe, expect, test } from 'vitest';
import { startMosquitto } from '../support/brokers.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';
import { getJson, needsCompiler, needsMbedTls, runFirmware, startDevice, untilSaid } from './support.ts';

const hasMbedTls = await needsMbedTls();

const switchLed = (server: ServerProcess, thingId: string, payload: unknown) =>
  server.admin.post(`/api/2/things/${thingId}/inbox/messages/led?timeout=30`, payload);

async function kindsOfEvent(server: ServerProcess, thingId: string) {
  const { items } = await getJson(server, `/api/fleet/events?thingId=${thingId}`);
  return items.map((event: { kind: string }) => event.kind);
}

describe.runIf(needsCompiler())('the C firmware against the server', () => {
  let server: ServerProcess;
  beforeAll(async () => {
    server = await startServerProcess();
  });
  const features = (thingId: string) => getJson(server, `/api/2/things/${thingId}/features`);
  const link = (thingId: string) => getJson(server, `/api/fleet/devices/${thingId}/link`);

  test('reports, declares itself, obeys, and ends on SIGTERM', async () => {
    const { path } = await server.register('c:basic');
    const firmware = runFirmware([basename(path)], { INIT_CWD: dirname(path) });
    await untilSaid(firmware, 'stored the first reading');

    const { temperature, humidity } = (await features('c:basic')).climate.properties;
    expect(`${temperature} ${humidity}`).toMatch(/^\d\d(\.\d)? \d\d(\.\d)?$/);
    await expect.poll(async () => (await features('c:basic')).climate.properties.humidity).not.toBe(humidity);
    await expect
      .poll(() => link('c:basic'))
      .toMatchObject({
        presence: 'online',
        refusedFrames: 0,
        properties: expect.arrayContaining([
          expect.objectContaining({
            property: 'temperature',
            unit: '°C',
            min: -40,
            max: 80,
            writable: false,
          }),
          expect.objectContaining({ property: 'interval', writable: true }),
        ]),
        commands: [{ command: 'led', parameters: { on: 'boolean' }, shows: 'led/on' }],
      });

    expect((await switchLed(server, 'c:basic', { on: true })).status).toBe(200);
    await untilSaid(firmware, 'LED on');
    await expect.poll(async () => (await features('c:basic')).led?.properties.on).toBe(true);
    expect(await switchLed(server, 'c:basic', { on: 1 })).toMatchObject({
      status: 400,
      text: expect.stringContaining('expected'),
    });

    const desired = '/api/2/things/c:basic/features/config/desiredProperties';
    await server.admin.put(desired, { interval: 2.5 });
    await expect.poll(async () => (await features('c:basic')).config.properties.interval).toBe(2.5);
    await server.admin.put(desired, { interval: 0 });
    await expect
      .poll(async () => (await link('c:basic')).desiredRefusals)
      .toEqual([{ feature: 'config', property: 'interval', reason: 'out of range' }]);

    expect(await firmware.stop()).toBe(0);
    expect(await kindsOfEvent(server, 'c:basic')).toEqual([]);
  });

  test('comes back by itself after the server is killed, and is told of its revocation', async () => {
    const { firmware } = await startDevice(server, 'c:restart');
    await server.restart('SIGKILL');
    await untilSaid(firmware, 'Sealed session open', 2);
    expect((await switchLed(server, 'c:restart', { on: true })).status).toBe(200);
    expect(
      (await kindsOfEvent(server, 'c:restart')).filter((kind: string) => kind !== 'stale-session'),
    ).toEqual([]);

    await server.admin.post('/api/fleet/devices/c:restart/revoke');
    await untilSaid(firmware, 'refused the login');
    await firmware.stop();
  });

  test.runIf(hasMbedTls).each(['ascon-aead128', 'aes-128-gcm'])(
    'rotates twice under %s, and leaves a state file for either client',
    async (suite) => {
      const thingId = `c:${suite}`;
      const { bundle, path, firmware } = await startDevice(server, thingId, { suite });
      expect(bundle.suite).toBe(suite);
      for (const times of [1, 2]) {
        await server.admin.post(`/api/fleet/devices/${thingId}/rotate`);
        await untilSaid(firmware, 'Rotated to key version', times);
      }
      await firmware.stop();

      const { keyVersion, key } = await getJson(server, `/api/fleet/devices/${thingId}/bundle`);
      expect(key).not.toBe(bundle.key);
      expect(JSON.parse(readFileSync(`${path}.state`, 'utf8')).keys).toEqual([{ keyVersion, key }]);
      expect(statSync(`${path}.state`).mode & 0o777).toBe(0o600);
      const restarted = runFirmware([path]);
      await untilSaid(restarted, 'stored the first reading');
      await restarted.stop();

      const nodeClient = await connectDevice(path);
      nodeClient.report({ from: { client: 'node' } });
      await nodeClient.flush();
      await nodeClient.close();
      expect(await features(thingId)).toHaveProperty('from');
    },
  );

  test.runIf(needs('mosquitto'))(
    'shrugs off junk from an outside broker, and outlasts its restart',
    async () => {
      const broker = await startMosquitto();
      const outside = await startServerProcess({ TWINSEAL_BROKER_URL: broker.url });
      const { bundle, firmware } = await startDevice(outside, 'c:outside');

      const stranger = await connectAsync(broker.url);
      const topic = `${bundle.broker.topicPrefix}/${bundle.handle.slice(0, 2)}/${bundle.handle}/down`;
      for (const size of [1_000_000, 0, 1, 28, 4096, 4097])
        await stranger.publishAsync(topic, Buffer.alloc(size, 0x15), { qos: 1 });
      await stranger.endAsync();
      await expect
        .poll(async () => (await getJson(outside, '/api/fleet/devices/c:outside/link')).refusedFrames)
        .toBe(5);
      expect(firmware.stdout).not.toContain('No connection');

      await broker.stop('SIGKILL');
      await broker.start();
      await untilSaid(firmware, 'Connected to', 2);
      expect((await switchLed(outside, 'c:outside', { on: true })).status).toBe(200);
      await Promise.all([firmware.stop(), outside.stop(), broker.stop()]);
    },
  );
});
