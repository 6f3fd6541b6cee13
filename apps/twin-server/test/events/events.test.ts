import { expect, test, vi } from 'vitest';
import { eventGroups } from '../../src/core/events/record.ts';
import { useFleet } from '../fleet/support.ts';

const fleet = useFleet();
const acknowledge = (id: string, api = fleet.admin) =>
  api.post('/api/fleet/events/acknowledge', { ids: [id] });

test('a flood makes one group per device and kind, in one write each, and shows at once', async () => {
  const { events, data } = fleet.server.parts;
  const device = await fleet.register('a:flooded');
  let writes = 0;
  const stop = data.log.subscribe(eventGroups, () => writes++);
  for (let index = 0; index < 100_000; index++) {
    events.report('auth-failure', device, `frame ${index}`);
    events.report('unknown-device', undefined, 'x'.repeat(1000));
  }
  const { items } = await fleet.read('events');
  stop();
  expect(writes).toBe(2);
  expect(items).toHaveLength(2);
  expect(items).toContainEqual(
    expect.objectContaining({ thingId: null, count: 100_000, detail: 'x'.repeat(300) }),
  );
  expect(items).toContainEqual(
    expect.objectContaining({ thingId: 'a:flooded', count: 100_000, detail: 'frame 99999', open: true }),
  );
});

test('an acknowledged event opens again when it recurs; a quiet one is never open', async () => {
  const device = await fleet.register('a:again');
  const open = async () => (await fleet.read('events?thingId=a:again&open=true')).items;
  fleet.server.parts.events.report('replay', device, '');
  fleet.server.parts.events.report('duplicate', device, '');
  expect(await open()).toMatchObject([{ id: 'replay/a:again' }]);
  expect((await acknowledge('replay/a:again')).body).toMatchObject({
    items: [{ acknowledged: { by: 'admin' } }],
  });
  expect(await open()).toEqual([]);
  fleet.server.parts.events.report('replay', device, '');
  expect(await open()).toMatchObject([{ count: 2, acknowledged: { count: 1 } }]);
});

test('the policy decides who sees and acknowledges an event', async () => {
  const [stranger, viewer] = [
    await fleet.server.addUser('sam'),
    await fleet.server.addUser('vera', 'viewer'),
  ];
  fleet.server.parts.events.report('clone', await fleet.register('a:guarded'), '');
  fleet.server.parts.events.report('malformed', undefined, '');
  expect(await fleet.read('events', stranger)).toEqual({ items: [], total: 0, hidden: true });
  expect((await acknowledge('clone/a:guarded', stranger)).status).toBe(404);
  expect((await fleet.read('events?kind=clone', viewer)).items).toMatchObject([{ mayAcknowledge: false }]);
  expect((await acknowledge('clone/a:guarded', viewer)).status).toBe(403);

  await fleet.setPolicyEntry('a:guarded', 'sam', { 'thing:/': { grant: ['READ'] } });
  expect((await fleet.read('events', stranger)).total).toBe(1);
  expect((await acknowledge('clone/a:guarded', stranger)).status).toBe(403);
});

test('counts outlast a failed write and a restart, and expire in the end', async () => {
  const { events, data } = fleet.server.parts;
  const device = await fleet.register('a:kept');
  await events.flush();
  vi.spyOn(data, 'transact').mockRejectedValueOnce(new Error('disk full'));
  events.report('lost', device, '', 40);
  await expect(events.flush()).rejects.toThrow('disk full');
  events.report('lost', device, '', 2);
  events.report('replay', device, '');
  await fleet.server.restart();
  expect((await fleet.read('events?thingId=a:kept&kind=lost')).items).toMatchObject([{ count: 42 }]);

  await fleet.server.parts.events.expire({
    horizon: (age) => Date.now() + 8 * 86_400_000 - age,
    removed() {},
  });
  expect((await fleet.read('events?thingId=a:kept')).items).toMatchObject([{ kind: 'replay' }]);
});
