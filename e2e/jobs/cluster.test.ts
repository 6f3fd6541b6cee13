import { connectDevice } from '@twinseal/device';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openWall, stacked } from '../../apps/twin-server/test/boards/screen.ts';
import { startMosquitto } from '../support/brokers.ts';
import { type Postgres, startPostgres } from '../support/postgres.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';

const read = async (server: ServerProcess, path: string) =>
  JSON.parse((await server.admin.get(`/api/fleet/${path}`)).text);
const TAKEOVER = { timeout: 90_000, interval: 250 };

describe.runIf(needs('initdb') && needs('mosquitto'))('on two servers', () => {
  let postgres: Postgres;
  let one: ServerProcess;
  let other: ServerProcess;
  beforeAll(async () => {
    postgres = await startPostgres();
    const environment = {
      TWINSEAL_MASTER_KEY: 'k'.repeat(32),
      TWINSEAL_BROKER_URL: (await startMosquitto()).url,
      TWINSEAL_DATABASE_URL: await postgres.createDatabase(),
    };
    [one, other] = await Promise.all([startServerProcess(environment), startServerProcess(environment)]);
  });
  afterAll(async () => {
    await Promise.all([one.stop(), other.stop()]);
    await postgres.stop();
  });

  test('a command that one accepts runs once on each device, and the other tells how it ended', async () => {
    const ran: number[] = [];
    for (let number = 0; number < 6; number++) {
      const onCommand = () => ({ status: ran.push(number) && number === 0 ? 500 : 200 });
      const device = await connectDevice((await one.register(`lamp:${number}`)).path, { onCommand });
      onTestFinished(() => device.close());
      await device.flush();
    }
    const action = { type: 'command', subject: 'led' };
    const { body } = await one.admin.post('/api/fleet/bulk', { select: { q: 'lamp' }, action });
    expect(body).toMatchObject({ succeeded: 6 });
    await expect
      .poll(() => read(other, `jobs/${body.jobId}`))
      .toMatchObject({ state: 'finished', counts: { acknowledged: 5, failed: 1 } });
    expect(ran.sort()).toEqual([0, 1, 2, 3, 4, 5]);
  });

  test('a user whom one removes leaves nothing to the namesake that the other adds', async () => {
    await (await one.addUser('ops', 'operator')).post('/api/fleet/devices', { thingId: 'plant:1' });
    await one.admin.delete('/api/fleet/users/ops');
    expect((await (await other.addUser('ops')).get('/api/2/things/plant:1')).status).toBe(404);
    expect((await read(other, 'devices/plant:1')).key.keyHolders).toEqual(['role:admin']);
  });

  test('a wall link that one makes runs on the other, and ends there when it is revoked', async () => {
    const device = await connectDevice((await one.register('cold:1')).path);
    onTestFinished(() => device.close());
    const { body } = await one.admin.post('/api/fleet/boards', {
      name: 'Cold',
      tiles: stacked({ all: { type: 'grid' } }),
    });
    const link = (await one.admin.post('/api/fleet/wall-links', { label: 'Hall', boardId: body.id })).body;
    const walls = await Promise.all([other, one].map(({ url }) => openWall(url, link)));
    for (const temperature of [4, 5]) {
      await device.report({ air: { temperature } });
      await expect.poll(() => walls.map((wall) => wall.value('cold:1'))).toEqual([temperature, temperature]);
    }
    await one.admin.delete(`/api/fleet/wall-links/${link.id}`);
    await expect.poll(() => walls.map(({ error }) => error?.status)).toEqual([401, 401]);
  });

  test('they run one drill at a time, and both have its report', async () => {
    const answers = await Promise.all([one, other].map(({ admin }) => admin.post('/api/fleet/drill')));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    for (const server of [one, other]) {
      expect((await read(server, 'drills')).items).toMatchObject([{ state: 'passed' }]);
      expect((await read(server, 'events?open=true')).items).toEqual([]);
    }
  });

  test('when one is killed, the other finishes its imports and removes the device of its drill', async () => {
    const drill = one.admin.post('/api/fleet/drill').catch(() => undefined);
    await expect.poll(async () => (await read(other, 'devices?q=twinseal.drill')).total).toBe(1);
    const jobIds: string[] = [];
    for (const site of ['a', 'b', 'c', 'd']) {
      const rows = Array.from({ length: 250 }, (_, number) => `cold.${site}:${number}\n`);
      const started = await one.admin.post('/api/fleet/jobs/import', `thingId\n${rows.join('')}`, {
        'content-type': 'text/csv',
      });
      jobIds.push(started.body.id);
    }
    await one.stop('SIGKILL');
    await drill;
    for (const id of jobIds)
      await expect
        .poll(() => read(other, `jobs/${id}?limit=0`), TAKEOVER)
        .toMatchObject({ counts: { acknowledged: 250 } });
    await expect.poll(async () => (await read(other, 'drills')).items[0].state, TAKEOVER).toBe('interrupted');
    expect((await read(other, 'devices?q=twinseal.drill')).total).toBe(0);
  });
});
