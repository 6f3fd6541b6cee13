import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { PATIENCE } from '../../src/api/fleet/overview.ts';
import { makePrincipal } from '../../src/core/identity/principal.ts';
import { useFleet } from './support.ts';

const fleet = useFleet();
const ids = Array.from({ length: 2600 }, (_, index) => `big:${String(index).padStart(4, '0')}`);
const live = ids.slice(0, 120);
const idsOf = ({ items }) => items.map(({ thingId }) => thingId);

beforeAll(async () => {
  for (let start = 0; start < ids.length; start += 1000) {
    const devices = ids.slice(start, start + 1000).map((thingId) => ({ thingId }));
    await fleet.admin.post('/api/fleet/devices/batch', { devices });
  }
});

test('live devices sorted by when they were last heard come page by page, each once', async () => {
  const report = (some: string[]) => Promise.all(some.map((id) => fleet.report(id, { meter: { on: 1 } })));
  await report(live);
  const list = 'devices?status=online&sort=-lastSeen&limit=50';
  const first = await fleet.read(list);
  const seen = idsOf(first);
  for (const offset of [50, 100]) {
    await report(live.slice(offset));
    const page = await fleet.read(`${list}&offset=${offset}&asOf=${first.asOf}`);
    expect(page).toMatchObject({ total: 120, asOf: first.asOf });
    seen.push(...idsOf(page));
  }
  expect(seen.sort()).toEqual(live);

  const stranger = await fleet.server.addUser('stranger');
  expect(await fleet.read(`${list}&asOf=${first.asOf}`, stranger)).toEqual({ items: [], total: 0 });
});

test('a selection can leave things out', async () => {
  const selection = { q: 'big:000', except: ids.slice(1, 9) };
  expect(await fleet.server.parts.fleet.selectIds(makePrincipal('admin', 'admin'), selection)).toEqual([
    ids[0],
    ids[9],
  ]);
});

test('where things are not in memory, a list answers without counting them all, and says so', async () => {
  const where = vi.spyOn(fleet.server.parts.fleet, 'isInMemory', 'get').mockReturnValue(false);
  onTestFinished(() => where.mockRestore());
  const page = await fleet.read('devices?offset=10&limit=5');
  expect([idsOf(page), page.total, page.partial]).toEqual([ids.slice(10, 15), ids.length, true]);
  const last = await fleet.read('devices?offset=2598');
  expect([idsOf(last), last.total, last.partial]).toEqual([ids.slice(2598), ids.length, undefined]);
});

test('a slow overview says that it is still counting, and is then used again', async () => {
  const usual = { ...PATIENCE };
  Object.assign(PATIENCE, { ms: 200, things: 1 });
  const source = fleet.server.parts.fleet;
  const pages = source.pages.bind(source);
  let release;
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  const walks = vi.spyOn(source, 'pages').mockImplementation(async function* (...args) {
    for await (const page of pages(...args)) {
      yield page;
      await gate;
    }
  });
  onTestFinished(() => {
    walks.mockRestore();
    Object.assign(PATIENCE, usual);
  });
  const early = await fleet.read('overview');
  expect([early.partial, early.total < ids.length]).toEqual([true, true]);
  expect((await fleet.read('overview')).countedAt).toBe(early.countedAt);
  release();
  await expect.poll(async () => (await fleet.read('overview')).partial).toBeUndefined();
  expect(await fleet.read('overview')).toMatchObject({ total: ids.length, counts: { online: 120 } });
});

test('a re-issued device is offline until it is heard again', async () => {
  await fleet.admin.post(`/api/fleet/devices/${live[0]}/reissue`, {});
  expect((await fleet.read(`devices/${live[0]}`)).status).toBe('offline');
});
