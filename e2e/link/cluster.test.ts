import { connectDevice, type Device } from '@twinseal/device';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startMosquitto } from '../support/brokers.ts';
import { type Postgres, startPostgres } from '../support/postgres.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';

/** Enough that every server owns some, whichever way the partitions fall. */
const DEVICES = 18;

describe.runIf(needs('initdb') && needs('mosquitto'))('devices of three servers', () => {
  let postgres: Postgres;
  let servers: ServerProcess[];
  const serverAt = (index: number) => servers[index % servers.length];

  beforeAll(async () => {
    postgres = await startPostgres();
    const shared = {
      TWINSEAL_DATABASE_URL: await postgres.createDatabase(),
      TWINSEAL_BROKER_URL: (await startMosquitto()).url,
      TWINSEAL_MASTER_KEY: 'k'.repeat(40),
    };
    servers = await Promise.all([0, 1, 2].map(() => startServerProcess(shared)));
  });
  afterAll(async () => {
    await Promise.all(servers.map((server) => server.stop()));
    await postgres.stop();
  });

  function connectSome(namespace: string): Promise<Device[]> {
    return Promise.all(
      Array.from({ length: DEVICES }, async (_, index) => {
        const device = await connectDevice((await serverAt(index).register(`${namespace}:${index}`)).bundle);
        onTestFinished(() => device.close());
        await device.report({ meter: { count: 1 } });
        await device.flush();
        return device;
      }),
    );
  }

  test('are refused from the moment that any server has revoked them', async () => {
    const devices = await connectSome('revoked');
    await Promise.all(
      devices.map(async (device, index) => {
        expect(
          (await serverAt(index + 1).admin.post(`/api/fleet/devices/${device.thingId}/revoke`)).status,
        ).toBe(200);
        device.sample({ meter: { count: 2 } });
      }),
    );
    for (const [index, { thingId }] of devices.entries()) {
      const { admin } = serverAt(index + 2);
      await expect
        .poll(async () => (await admin.get(`/api/fleet/events?thingId=${thingId}&kind=revoked`)).body.items)
        .toHaveLength(1);
      expect((await admin.get(`/api/2/things/${thingId}/features/meter/properties/count`)).body).toBe(1);
    }
  });

  test('share a group, and a new seed that leaves out one who has left', async () => {
    const [station, leaver, ...displays] = await connectSome('group');
    const members = [station, leaver, ...displays].map(({ thingId }) => thingId);
    const winds = new Map<Device, unknown>();
    for (const device of [leaver, ...displays])
      device.on('group', ({ state }) => winds.set(device, state.wind));
    const reaches = (wind: number, listeners: Device[]) =>
      expect
        .poll(
          () => station.publishToGroup('weather', { wind }) && listeners.map((device) => winds.get(device)),
        )
        .toEqual(listeners.map(() => wind));

    expect((await servers[0].admin.post('/api/fleet/groups', { name: 'weather', members })).status).toBe(201);
    await reaches(1, [leaver, ...displays]);
    await servers[1].admin.delete(`/api/fleet/groups/weather/members/${leaver.thingId}`);
    await expect.poll(() => leaver.groups).toEqual([]);
    await reaches(2, displays);
    expect(winds.get(leaver)).toBe(1);
  });

  test('are counted by each server, and paged in one order through all of them', async () => {
    const devices = await connectSome('paged');
    const list = '/api/fleet/devices?q=paged&sort=-lastSeen&limit=6';
    const { body: first } = await servers[0].admin.get(list);
    const rows = first.items;
    for (const page of [1, 2]) {
      for (const device of devices) device.sample({ meter: { count: page } });
      await Promise.all(devices.map((device) => device.flush()));
      const { body } = await servers[page].admin.get(`${list}&offset=${6 * page}&asOf=${first.asOf}`);
      expect(body.asOf).toBe(first.asOf);
      rows.push(...body.items);
    }
    expect(rows.map(({ thingId }) => thingId).sort()).toEqual(devices.map(({ thingId }) => thingId).sort());
    for (const { admin } of servers)
      expect((await admin.get('/api/fleet/devices?q=paged&status=online')).body.total).toBe(DEVICES);
  });

  test('pass the drill, whichever server runs it', async () => {
    for (const { admin } of servers) {
      const { body } = await admin.post('/api/fleet/drill');
      expect(body).toMatchObject({ passed: true });
      for (const other of servers)
        expect((await other.admin.get(`/api/2/things/${body.thingId}`)).status).toBe(404);
    }
  });
});
