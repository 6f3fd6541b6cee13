import { expect, test } from 'vitest';
import { LOOP_RUNS } from '../../src/features/alerts/actions.ts';
import { openStores } from '../../src/main/stores.ts';
import { cursors } from '../../src/storage/contract/log.ts';
import { useFreezers } from './support.ts';

const fleet = useFreezers();
const fanOn = { type: 'desired', feature: 'fan', property: 'speed', value: 3, undo: true };
const speedPath = (thingId: string) => `/api/2/things/${thingId}/features/fan/desiredProperties/speed`;
const speedOf = (thingId: string) => async () => (await fleet.admin.get(speedPath(thingId))).body;
const commandsOf = (thingId: string) => async () =>
  (await fleet.read(`devices/${thingId}/commands`)).items.map(({ payload }) => payload).reverse();

test('a command goes to another device once a firing, also when the readings come again, and is undone', async () => {
  await Promise.all([fleet.register('a:freezer'), fleet.register('a:siren')]);
  const sound = { subject: 'sound', timeoutMs: 600_000 };
  const actions = [
    { type: 'command', thingId: 'a:siren', ...sound, payload: 'on', undo: { ...sound, payload: 'off' } },
  ];
  await fleet.addRule({ thingId: 'a:freezer', actions });
  const { data, changes } = fleet.server.parts;
  const before = data.log.position;
  // Another consumer's cursor keeps the changes in the log.
  await changes.consume({ name: 'idle', kinds: [], handle() {} }).stop();
  for (const temp of [4, 5, -18, 6]) await fleet.measure('a:freezer', temp);
  await expect.poll(commandsOf('a:siren')).toEqual(['on', 'off', 'on']);

  // A kill leaves the feed's cursor behind what was judged.
  await fleet.server.parts.stop();
  const stores = await openStores(fleet.server.settings, fleet.server.parts.log);
  await stores.data.transact((transaction) => transaction.write(cursors, 'alerts', before));
  await stores.close();
  await fleet.server.restart();
  await fleet.settle();
  expect(await commandsOf('a:siren')()).toEqual(['on', 'off', 'on']);
  expect((await fleet.read('audit?action=alert.action&thingId=a:siren')).items).toHaveLength(3);
});

test('a desired value is put back, unless someone has changed it since', async () => {
  await fleet.register('a:fan');
  await fleet.admin.put('/api/2/things/a:fan/features/fan', { desiredProperties: { speed: 1 } });
  await fleet.addRule({ thingId: 'a:fan', actions: [fanOn] });
  for (const [temp, speed] of [
    [4, 3],
    [-18, 1],
    [4, 3],
  ]) {
    await fleet.measure('a:fan', temp);
    await expect.poll(speedOf('a:fan')).toBe(speed);
  }
  await fleet.admin.put(speedPath('a:fan'), 2);
  await fleet.measure('a:fan', -18);
  await expect
    .poll(async () => (await fleet.history('a:fan')())[0].actions[1]?.error)
    .toMatch(/changed it since/);
  expect(await speedOf('a:fan')()).toBe(2);
});

test("an action has its author's present rights", async () => {
  const olga = await fleet.server.addUser('olga', 'operator');
  await fleet.register('a:locked');
  const rule = { thingId: 'a:locked', actions: [fanOn] };
  await fleet.addRule(rule, olga);
  await fleet.setPolicyEntry('a:locked', 'olga', { 'thing:/features/fan': { revoke: ['WRITE'] } });
  await fleet.measure('a:locked', 4);
  await expect
    .poll(fleet.history('a:locked'))
    .toMatchObject([{ actions: [{ error: expect.stringMatching(/may not/) }] }]);
  expect((await fleet.admin.get(speedPath('a:locked'))).status).toBe(404);
  await expect(fleet.addRule(rule, olga)).rejects.toThrow(/403/);
});

test('a loop is cut and reported', async () => {
  await fleet.register('a:loop');
  await fleet.addRule({
    thingId: 'a:loop',
    actions: [{ type: 'command', subject: 'cool', timeoutMs: 600_000 }],
  });
  for (let turn = 0; turn <= LOOP_RUNS; turn++)
    for (const temp of [-18, 4]) await fleet.measure('a:loop', temp);
  await expect.poll(fleet.history('a:loop')).toHaveLength(LOOP_RUNS + 1);
  expect((await fleet.history('a:loop')())[0].actions[0].error).toMatch(/looks like a loop/);
  expect(await commandsOf('a:loop')()).toHaveLength(LOOP_RUNS);
  expect((await fleet.read('audit?action=alert.loop-cut')).items).toHaveLength(1);
});
