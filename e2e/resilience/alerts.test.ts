import { setTimeout as sleep } from 'node:timers/promises';
import { connectDevice } from '@twinseal/device';
import { expect, test } from 'vitest';
import { startReceiver } from '../../apps/twin-server/test/outbound/receivers.ts';
import { startMosquitto } from '../support/brokers.ts';
import { startPostgres } from '../support/postgres.ts';
import { startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';

const DEVICES = 30;
const SILENCE_SECONDS = 8;

test.runIf(needs('initdb') && needs('mosquitto'))(
  'two servers raise no false silence after a database outage, and tell each firing once across a kill',
  { timeout: 180_000 },
  async ({ onTestFinished }) => {
    const [postgres, broker, hook] = await Promise.all([startPostgres(), startMosquitto(), startReceiver()]);
    const environment = {
      TWINSEAL_MASTER_KEY: 'k'.repeat(32),
      TWINSEAL_BROKER_URL: broker.url,
      TWINSEAL_DATABASE_URL: await postgres.createDatabase(),
    };
    const one = await startServerProcess(environment);
    const other = await startServerProcess(environment);
    const ids = Array.from({ length: DEVICES }, (_, n) => `cold:${n}`);
    const devices = await Promise.all(ids.map(async (id) => connectDevice((await one.register(id)).path)));
    let temp = -18;
    const talking = new Set(devices);
    const timer = setInterval(() => {
      for (const device of talking) device.report({ freezer: { temp } }).catch(() => undefined);
    }, 1000);
    onTestFinished(async () => {
      clearInterval(timer);
      await Promise.all([
        one.stop('SIGKILL'),
        other.stop('SIGKILL'),
        ...devices.map((device) => device.close()),
      ]);
      await Promise.all([postgres.stop(), broker.stop()]);
    });
    const webhookId = (await one.admin.post('/api/fleet/webhooks', { name: 'Ops', url: hook.url })).body.id;
    const warm = { type: 'threshold', feature: 'freezer', property: 'temp', direction: 'above', limit: -10 };
    for (const condition of [warm, { type: 'silence', forSeconds: SILENCE_SECONDS }]) {
      await other.admin.post('/api/fleet/alert-rules', { name: condition.type, condition, webhookId });
    }
    const read = async (path: string) => (await one.admin.get(`/api/fleet/${path}`)).body;
    const told = (type: string, ruleName: string) => {
      const once = new Map(
        hook.requests.map(({ headers, body }) => [headers['webhook-id'], JSON.parse(body)]),
      );
      const bodies = [...once.values()].filter(
        (body) => body.type === type && body.alert.ruleName === ruleName,
      );
      return bodies.map(({ alert }) => alert.thingId).sort();
    };
    await expect.poll(async () => (await read('devices?status=online')).total).toBe(DEVICES);

    await postgres.stop();
    talking.delete(devices[0]!);
    await sleep(SILENCE_SECONDS * 1500);
    await postgres.start();
    await expect.poll(() => told('alert.firing', 'silence'), { timeout: 60_000 }).toContain(ids[0]);

    temp = 4;
    await expect.poll(() => told('alert.firing', 'threshold').length).toBeGreaterThan(0);
    await other.stop('SIGKILL');
    const alive = ids.slice(1).sort();
    await expect.poll(() => told('alert.firing', 'threshold'), { timeout: 60_000 }).toEqual(alive);
    temp = -18;
    await expect.poll(() => told('alert.resolved', 'threshold'), { timeout: 60_000 }).toEqual(alive);
    expect(told('alert.firing', 'silence')).toEqual([ids[0]]);
    expect((await read('alerts?history=true')).total).toBe(DEVICES);
  },
);
