import { describe, expect, test } from 'vitest';
import { linkStatuses } from '../../src/core/devices/link-status.ts';
import { useFleet } from './support.ts';

const fleet = useFleet();
const registerAll = (site: string, count: number) =>
  fleet.admin.post('/api/fleet/devices/batch', {
    devices: Array.from({ length: count }, (_, n) => ({ thingId: `${site}:${n}`, attributes: { site } })),
  });
const at = (site: string) => ({ filter: `eq(attributes/site,"${site}")` });

describe('bulk actions', () => {
  const bulk = async (select: object, action: object, api = fleet.admin) =>
    (await api.post('/api/fleet/bulk', { select, action })).body;

  test('reach the selected devices and no others', async () => {
    await Promise.all([registerAll('in', 3), registerAll('out', 1)]);
    const done = { jobId: expect.any(String), succeeded: 3, failed: 0, failures: [] };
    expect(
      await bulk(at('in'), { type: 'desired', feature: 'config', property: 'interval', value: 30 }),
    ).toEqual(done);
    expect(await bulk(at('in'), { type: 'command', subject: 'led', payload: { on: true } })).toEqual(done);
    expect(await bulk(at('in'), { type: 'rotate' })).toEqual(done);
    expect(await fleet.read('devices/in:2')).toMatchObject({
      rotating: true,
      thing: { features: { config: { desiredProperties: { interval: 30 } } } },
    });
    expect((await fleet.read('devices/in:2/commands')).items).toMatchObject([
      { subject: 'led', payload: { on: true } },
    ]);
    expect(await bulk(at('in'), { type: 'revoke' })).toEqual(done);
    expect(await fleet.read('devices/out:0')).toMatchObject({
      status: 'never-seen',
      rotating: false,
      revision: 1,
    });
  });

  test('fail one by one where the policy refuses', async () => {
    const user = await fleet.server.addUser('uma');
    await registerAll('mix', 3);
    await fleet.setPolicyEntry('mix:0', 'uma', { 'thing:/': { grant: ['READ', 'WRITE'] } });
    await fleet.setPolicyEntry('mix:1', 'uma', { 'thing:/': { grant: ['READ'] } });
    expect(await bulk({ thingIds: ['mix:0', 'mix:1', 'mix:2'] }, { type: 'revoke' }, user)).toMatchObject({
      succeeded: 1,
      failures: [{ thingId: 'mix:2' }, { thingId: 'mix:1' }],
    });
    expect((await fleet.read('devices?q=mix&status=revoked')).total).toBe(1);
  });

  test('do not take an empty selection for the whole fleet', async () => {
    expect(await bulk({ q: ' ' }, { type: 'revoke' })).toMatchObject({ error: 'fleet:selection.empty' });
    expect(await bulk({ thingIds: [] }, { type: 'revoke' })).toMatchObject({ succeeded: 0 });
  });
});

describe('a staged rotation', () => {
  async function start(site: string, online: number[], stageSeconds: number) {
    await registerAll(site, 5);
    for (const n of online) {
      await fleet.report(`${site}:${n}`, { climate: { temperature: 1 } });
      await fleet.server.parts.data.transact((transaction) =>
        transaction.write(linkStatuses, `${site}:${n}`, { canRotate: true }),
      );
    }
    const { id } = JSON.parse(
      (await fleet.admin.post('/api/fleet/rollouts', { select: at(site), stageSize: 2, stageSeconds })).text,
    );
    return { id, progress: () => fleet.read(`rollouts/${id}`) };
  }

  async function completeExchange(thingId: string) {
    const { registry } = fleet.server.parts;
    await registry.storePendingKey(
      (await registry.find(thingId))!,
      { version: 2, bytes: new Uint8Array(16) },
      1,
    );
    await registry.promote((await registry.find(thingId))!, 2);
  }

  test('asks a stage only after the one before, outlasts a restart and does not wait for absent devices', async () => {
    const { progress } = await start('go', [0, 1], 600);
    await expect
      .poll(progress)
      .toMatchObject({ stage: 1, stages: 3, waiting: 2, holdingUp: ['go:0', 'go:1'] });
    await completeExchange('go:0');
    await fleet.server.restart();
    expect((await fleet.read('devices/go:2')).rotating).toBe(false);
    await fleet.admin.post('/api/fleet/devices/go:4/revoke');
    await completeExchange('go:1');
    await expect.poll(progress).toMatchObject({ state: 'finished', rotated: 2, waiting: 2, skipped: 1 });
  });

  test('halts when a reachable device does not rotate, until someone decides', async () => {
    const { id, progress } = await start('stop', [1, 2], 1);
    await expect.poll(progress).toMatchObject({ state: 'halted', stage: 1, holdingUp: ['stop:1'] });
    await fleet.admin.post(`/api/fleet/rollouts/${id}/continue`);
    await expect.poll(progress).toMatchObject({ state: 'halted', stage: 2, holdingUp: ['stop:2'] });
    expect((await fleet.admin.post(`/api/fleet/rollouts/${id}/cancel`)).body).toMatchObject({
      state: 'cancelled',
    });
    expect((await fleet.admin.post(`/api/fleet/rollouts/${id}/continue`)).status).toBe(409);
    expect((await fleet.read('devices/stop:4')).rotating).toBe(false);
  });
});

test('a desired value for many devices must fit in a frame', async () => {
  const action = { type: 'desired', feature: 'config', property: 'text', value: 'x'.repeat(4000) };
  expect((await fleet.admin.post('/api/fleet/bulk', { select: {}, all: true, action })).status).toBe(413);
});

test('a bad action is refused in the words of the kind that was meant', async () => {
  const refusal = async (action: object) =>
    (await fleet.admin.post('/api/fleet/bulk', { select: {}, all: true, action })).body.message;
  expect(await refusal({ type: 'explode' })).toContain('must be one of command, desired, rotate, revoke');
  expect(await refusal({ type: 'desired', feature: 'config', value: 1 })).toContain('property');
});
