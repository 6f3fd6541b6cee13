import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { beforeAll, describe, expect, test } from 'vitest';
import { linkStatuses } from '../../src/core/devices/link-status.ts';
import { Pictures } from '../../src/features/boards/pictures.ts';
import { linkRecords } from '../../src/features/boards/record.ts';
import { type Api, useFleet } from '../fleet/support.ts';
import { openScreen, openWall, stacked, wallHeaders } from './screen.ts';

const fleet = useFleet();
const BOARDS = '/api/fleet/boards';
const LINKS = '/api/fleet/wall-links';
const PICTURES = '/api/fleet/board-pictures';
const TEMPERATURE = { property: 'air/temperature' };
const PNG = encode({ width: 4, height: 2, channels: 1, data: new Uint8Array(8) });

/** Kim operates Oslo and Ola only views it. Vera views the whole fleet, and Tom has no site or role. */
let kim: Api;
let ola: Api;
let vera: Api;
let tom: Api;

async function created(api: Api, path: string, body: unknown) {
  const answer = await api.post(path, body);
  expect(answer.status, answer.text).toBe(201);
  return JSON.parse(answer.text);
}

const addBoard = (tiles: Record<string, object>, more: object = {}, api = fleet.admin) =>
  created(api, BOARDS, { name: 'Cold', sharing: 'everyone', tiles: stacked(tiles), ...more });

const addLink = (boardId: string, siteId?: string, api = fleet.admin) =>
  created(api, LINKS, { label: 'Hall', boardId, siteId });

const watch = (api: Api, id: string, query: object = {}) =>
  openScreen(`${fleet.server.url}${BOARDS}/${id}/live`, {
    method: 'POST',
    headers: { ...api.headers, 'content-type': 'application/json' },
    body: JSON.stringify(query),
  });

async function addDevice(thingId: string, siteId: string, temperature: number) {
  await fleet.register(thingId, { siteId, attributes: { name: `Room ${thingId.split(':')[1]}` } });
  await fleet.report(thingId, { air: { temperature, code: 'door-4711' } });
}

async function addMember(name: string, siteId: string, role: string) {
  const api = await fleet.server.addUser(name);
  await fleet.admin.put(`/api/fleet/sites/${siteId}/members/${name}`, { role });
  return api;
}

beforeAll(async () => {
  for (const [id, parentId] of [['norway'], ['oslo', 'norway'], ['bergen', 'norway']])
    await created(fleet.admin, '/api/fleet/sites', { id, name: id!.toUpperCase(), parentId });
  [kim, ola, vera, tom] = await Promise.all([
    addMember('kim', 'oslo', 'operator'),
    addMember('ola', 'oslo', 'viewer'),
    fleet.server.addUser('vera', 'viewer'),
    fleet.server.addUser('tom'),
  ]);
  await addDevice('oslo:1', 'oslo', 4);
  await addDevice('oslo:2', 'oslo', 6);
  await addDevice('bergen:1', 'bergen', 8);
});

describe('saving', () => {
  test('who sees and edits a board follows from how it is shared', async () => {
    const rightsOn = async ({ id }: { id: string }) => {
      const rights = Object.entries({ admin: fleet.admin, kim, ola, vera, tom }).map(async ([name, api]) => {
        const { status, body } = await api.get(`${BOARDS}/${id}`);
        const isListed = (await api.get(BOARDS)).text.includes(id);
        expect([isListed, (await watch(api, id)).status]).toEqual([status === 200, status]);
        return status === 200 ? [`${name} ${body.tiles ? 'edits' : 'sees'}`] : [];
      });
      return (await Promise.all(rights)).flat().join(', ');
    };
    const shared = (siteId: string, api = fleet.admin) => addBoard({}, { sharing: 'site', siteId }, api);
    expect(await rightsOn(await addBoard({}, { sharing: 'nobody' }, tom))).toBe('admin edits, tom edits');
    expect(await rightsOn(await shared('oslo', kim))).toBe('admin edits, kim edits, ola sees, vera sees');
    expect(await rightsOn(await shared('norway'))).toBe('admin edits, kim sees, ola sees, vera sees');
    expect(await rightsOn(await shared('bergen'))).toBe('admin edits, vera sees');
    const board = await addBoard({});
    expect(await rightsOn(board)).toBe('admin edits, kim sees, ola sees, vera sees');

    const blank = { name: 'Mine', tiles: [] };
    const refusals = await Promise.all([
      kim.put(`${BOARDS}/${board.id}`, { ...blank, revision: 1 }),
      kim.delete(`${BOARDS}/${board.id}`),
      kim.post(BOARDS, { ...blank, sharing: 'everyone' }),
      ola.post(BOARDS, { ...blank, sharing: 'site', siteId: 'oslo' }),
      vera.post(BOARDS, blank),
      fleet.admin.put(`${BOARDS}/overview`, { ...blank, revision: 0 }),
    ]);
    expect(refusals.map(({ status }) => status)).toEqual(Array(6).fill(403));
  });

  test('of two editors who save at once, one is told, and nothing is overwritten', async () => {
    const { id, revision } = await addBoard({}, { sharing: 'site', siteId: 'oslo' });
    const answers = await Promise.all(
      [kim, fleet.admin].map((api, index) =>
        api.put(`${BOARDS}/${id}`, { name: `By ${index}`, tiles: [], revision }),
      ),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
    const saved = answers.find(({ status }) => status === 200)!.body;
    expect(await fleet.read(`boards/${id}`)).toMatchObject({ name: saved.name, revision: 2, siteId: 'oslo' });
  });

  const grid = { type: 'grid', id: 'a', x: 0, y: 0, width: 6, height: 2 };
  test.each([
    [[grid, { ...grid, id: 'b', x: 5, y: 1 }], 400, /"a" and "b" overlap/],
    [[grid, { ...grid, y: 2 }], 400, /same id/],
    [[{ ...grid, x: 7 }], 400, /past column 12/],
    [[{ ...grid, type: 'clock' }], 400, /must be one of value, gauge/],
    [[{ ...grid, type: 'value', property: 'temperature' }], 400, /tiles\/0\/property/],
    [[{ ...grid, type: 'gauge', ...TEMPERATURE, min: 5, max: 5 }], 400, /must end above/],
    [[{ ...grid, devices: { filter: 'eq(' } }], 400, /at character 4/],
    [[{ ...grid, devices: { thingIds: ['bergen:1'] } }], 404, /bergen:1/],
    [Array.from({ length: 41 }, (_, y) => ({ ...grid, id: `t${y}`, y: 2 * y })), 400, /40/],
    [[{ ...grid, title: 'x'.repeat(200_000) }], 413, /large/],
  ])('bad tiles are refused with their cause (%#)', async (tiles, status, cause) => {
    const answer = await kim.post(BOARDS, { name: 'Bad', tiles });
    expect([answer.status, answer.body.message]).toEqual([status, expect.stringMatching(cause)]);
  });
});

describe('showing', () => {
  test('one board serves each site, and follows its readings, alerts and edits', async () => {
    const { id, tiles } = await addBoard({
      mean: { type: 'value', ...TEMPERATURE },
      first: { type: 'gauge', ...TEMPERATURE, devices: { thingIds: ['oslo:1', 'bergen:1'] } },
      day: { type: 'chart', ...TEMPERATURE, hours: 1 },
      alerts: { type: 'alerts' },
    });
    const [all, oslo, bergen] = await Promise.all(
      [undefined, 'oslo', 'bergen'].map((site) => watch(vera, id, { site })),
    );
    expect(all!.tile('mean')!.thingIds).toEqual(['bergen:1', 'oslo:1', 'oslo:2']);
    expect((await watch(vera, id, { site: 'norway' })).tile('mean')).toEqual(all!.tile('mean'));
    expect(oslo!.tile('mean')!.thingIds).toEqual(['oslo:1', 'oslo:2']);
    expect(bergen!.tile('first')).toMatchObject({ thingIds: ['bergen:1'], missing: 0 });
    const means = () =>
      oslo!.charts.get('day')?.series.map((series) => series.means.findLast((mean) => mean !== null));
    await expect.poll(means).toEqual([4, 6]);

    const condition = {
      type: 'threshold',
      feature: 'air',
      property: 'temperature',
      direction: 'above',
      limit: 20,
    };
    const rule = await created(fleet.admin, '/api/fleet/alert-rules', {
      name: 'Warm',
      severity: 'critical',
      condition,
    });
    await fleet.report('oslo:2', { air: { temperature: 25 } });
    await expect
      .poll(() => oslo!.devices.get('oslo:2'))
      .toMatchObject({ alarm: 'critical', values: [{ value: 25 }] });
    await fleet.admin.post('/api/fleet/alerts/acknowledge', { ids: [`${rule.id}/oslo:2`], note: 'Door' });
    await expect
      .poll(() => oslo!.tile('alerts')!.alerts)
      .toMatchObject([{ name: 'Room 2', resolvedAt: null, note: 'Door' }]);

    await fleet.admin.put(`${BOARDS}/${id}`, { name: 'Renamed', tiles, revision: 1 });
    await expect.poll(() => bergen!.board!.name).toBe('Renamed');
    expect(bergen!.text).not.toMatch(/oslo|Warm/);
    await fleet.admin.delete(`/api/fleet/alert-rules/${rule.id}`);
  });

  test('a site has a board before anyone edits, and it gains new devices', async () => {
    await created(fleet.admin, '/api/fleet/sites', { id: 'new', name: 'New' });
    const screen = await watch(fleet.admin, 'overview', { site: 'new' });
    expect(screen.tile('devices')!.notice).toBe('There are no devices here yet.');
    await addDevice('new:1', 'new', 3);
    await fleet.report('new:1', { location: { latitude: 60, longitude: 10 } });
    await expect
      .poll(() => screen.board!.tiles.map(({ type, property }) => property ?? type))
      .toEqual(['air/temperature', 'grid', 'alerts', 'air/temperature', 'map']);
    await created(fleet.admin, BOARDS, {
      name: 'Copy',
      tiles: (await fleet.read('boards/overview?site=new')).tiles,
    });
  });

  test('a tile says that its device is hidden or deleted, and names it to no mere viewer', async () => {
    await addDevice('oslo:brief', 'oslo', 1);
    const only = (...thingIds: string[]) => ({ type: 'value', ...TEMPERATURE, devices: { thingIds } });
    const { id, tiles } = await addBoard({
      hidden: only('bergen:1'),
      some: only('bergen:1', 'oslo:1'),
      brief: only('oslo:brief'),
    });
    const screen = await watch(ola, id);
    expect(screen.tile('hidden')!.notice).toBe('Its device was deleted, or is hidden.');
    expect(screen.tile('some')).toMatchObject({ thingIds: ['oslo:1'], missing: 1 });

    await fleet.admin.delete('/api/2/things/oslo:brief');
    await expect.poll(() => screen.tile('brief')!.notice).toBe('Its device was deleted, or is hidden.');
    expect([...screen.devices.keys()]).toEqual(['oslo:1']);
    expect(screen.text + (await ola.get(`${BOARDS}/${id}`)).text).not.toContain('bergen');
    expect((await watch(ola, id, { site: 'bergen' })).error).toMatchObject({ error: 'boards:site.notfound' });
    expect((await fleet.admin.put(`${BOARDS}/${id}`, { name: 'Still', tiles, revision: 1 })).status).toBe(
      200,
    );
  });

  test('a value is marked as old once its device is silent, or its readings are dropped', async () => {
    await addDevice('new:quiet', 'new', 1);
    await addDevice('new:muted', 'new', 2);
    const screen = await watch(fleet.admin, 'overview', { site: 'new' });
    const states = () =>
      ['new:quiet', 'new:muted'].map((id) => [
        screen.devices.get(id)!.status,
        !!screen.devices.get(id)!.stale,
      ]);
    expect(states()).toEqual(Array(2).fill(['online', false]));
    await fleet.server.parts.data.transact((transaction) =>
      transaction.write(linkStatuses, 'new:quiet', { heartbeat: 1 }),
    );
    await fleet.admin.delete('/api/2/policies/new:muted/entries/device');
    await expect.poll(states).toEqual([
      ['offline', true],
      ['muted', true],
    ]);
  });

  test('each value has its own age, which neither other writes nor refused readings renew', async () => {
    await fleet.register('new:aged', { siteId: 'new' });
    const anHourAgo = Date.now() - 3_600_000;
    await fleet.report('new:aged', { air: { temperature: 1, humidity: 2 } }, anHourAgo);
    await fleet.report('new:aged', { air: { humidity: 3 } });
    await fleet.admin.put('/api/2/things/new:aged/attributes', { name: 'Renamed' });
    const only = (property: string) => ({ type: 'value', property, devices: { thingIds: ['new:aged'] } });
    const screen = await watch(
      fleet.admin,
      (await addBoard({ a: only('air/temperature'), b: only('air/humidity') })).id,
    );
    const marks = () =>
      screen.devices
        .get('new:aged')!
        .values.map(({ stale, typed }) => (stale ? 'old' : typed ? 'typed' : 'live'));
    await expect.poll(marks).toEqual(['old', 'live']);
    expect(screen.devices.get('new:aged')!.values[0]!.stale).toEqual({ since: anHourAgo });

    await fleet.admin.put('/api/2/things/new:aged/features/air/properties/temperature', 4);
    await expect.poll(marks).toEqual(['typed', 'live']);
    await fleet.admin.put('/api/2/policies/new:aged/entries/device/resources/thing:/features/door', {
      grant: [],
      revoke: ['WRITE'],
    });
    await fleet.report('new:aged', { air: { humidity: 5 }, door: { angle: 1 } });
    await expect.poll(marks).toEqual(['old', 'old']);
  });

  test("a user's screens share the work for one board, and only so many boards are open at once", async () => {
    const { id } = await addBoard({
      day: { type: 'chart', ...TEMPERATURE, hours: 1, devices: { thingIds: ['new:aged'] } },
    });
    const first = await watch(vera, id);
    await expect.poll(() => first.charts.get('day')?.series[0]?.origins).toContain('user');
    const second = await watch(vera, id);
    expect([second.board, second.devices, second.charts]).toEqual([first.board, first.devices, first.charts]);
    const drafts = Array.from({ length: 10 }, (_, index) =>
      watch(vera, id, { tiles: stacked({ [`t${index}`]: { type: 'map' } }) }),
    );
    expect((await Promise.all(drafts)).map(({ status }) => status).sort()).toEqual([
      ...Array(9).fill(200),
      429,
    ]);
  });

  test('one stream carries 200 devices, and after the first only what changes', async () => {
    await created(fleet.admin, '/api/fleet/sites', { id: 'big', name: 'Big' });
    const thingIds = Array.from({ length: 200 }, (_, index) => `big:${index}`);
    const admin = fleet.server.parts.users.principal('admin')!;
    await fleet.server.parts.enrolment.enrol(
      admin,
      thingIds.map((thingId) => ({ thingId, siteId: 'big' })),
    );
    const screen = await watch(fleet.admin, (await addBoard({ all: { type: 'grid', ...TEMPERATURE } })).id, {
      site: 'big',
    });
    await Promise.all(
      thingIds.map((thingId, temperature) => fleet.report(thingId, { air: { temperature } })),
    );
    await expect.poll(() => thingIds.map(screen.value)).toEqual([...thingIds.keys()]);

    screen.text = '';
    await fleet.report('big:7', { air: { temperature: -1 } });
    await expect.poll(() => screen.value('big:7')).toBe(-1);
    expect(new Set(screen.text.match(/big:\d+/g))).toEqual(new Set(['big:7']));
  });

  test('a tile with too many devices says so, and takes those in alarm first', async () => {
    const condition = {
      type: 'threshold',
      feature: 'air',
      property: 'temperature',
      direction: 'above',
      limit: 198,
    };
    const rule = await created(fleet.admin, '/api/fleet/alert-rules', { name: 'Hot', condition });
    const screen = await watch(fleet.admin, 'overview', { site: 'big' });
    await expect
      .poll(() => screen.tile('chart-1'))
      .toMatchObject({ partial: true, thingIds: expect.arrayContaining(['big:199']) });
    expect(screen.tile('chart-1')!.thingIds).toHaveLength(12);
    await fleet.admin.delete(`/api/fleet/alert-rules/${rule.id}`);
  });
});

describe('floor plans', () => {
  const sized = (width: number) =>
    Buffer.concat([
      PNG.subarray(0, 16),
      Buffer.from(
        Array(2)
          .fill([0, 0, width >> 8, width & 255])
          .flat(),
      ),
      PNG.subarray(24),
    ]);
  test.each([
    ['an SVG', Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'), 415],
    ['a page', Buffer.from('<!doctype html><script>alert(1)</script>'), 415],
    ['nothing', Buffer.alloc(0), 415],
    ['too many pixels', sized(6000), 413],
    ['too many bytes', Buffer.concat([PNG, Buffer.alloc(4 * 2 ** 20)]), 413],
  ])('%s is refused, whatever it is called', async (_what, bytes, status) => {
    expect((await kim.post(PICTURES, bytes, { 'content-type': 'image/png' })).status).toBe(status);
  });

  test('each site has its own, which only those who see that site can fetch', async () => {
    const [oslo, bergen, unused] = await Promise.all(
      [0, 1, 2].map(() => created(fleet.admin, PICTURES, PNG)),
    );
    const pins = ['oslo:1', 'bergen:1'].map((thingId) => ({ thingId, x: 0.5, y: 0.5 }));
    const plans = [
      { siteId: 'bergen', pictureId: bergen.id, pins },
      { siteId: 'oslo', pictureId: oslo.id, pins },
    ];
    const { id } = await addBoard({ plan: { type: 'plan', plans } });
    const screen = await watch(ola, id);
    expect(screen.tile('plan')!.plan).toEqual({ pictureId: oslo.id, pins: [pins[0]], siteName: 'OSLO' });

    const wall = wallHeaders(await addLink(id, 'oslo'));
    const statuses = (get: (id: string) => Promise<{ status: number }>) =>
      Promise.all([oslo, bergen, unused].map(async (picture) => (await get(picture.id)).status));
    expect(await statuses((id) => ola.get(`${PICTURES}/${id}`))).toEqual([200, 404, 404]);
    expect(
      await statuses((id) => fleet.server.anonymous.get(`/api/fleet/wall/pictures/${id}`, wall)),
    ).toEqual([200, 404, 404]);
    const borrowed = stacked({
      plan: { type: 'plan', plans: [{ siteId: null, pictureId: bergen.id, pins: [] }] },
    });
    expect((await kim.post(BOARDS, { name: 'Peek', tiles: borrowed })).status).toBe(404);

    const served = await fetch(`${fleet.server.url}${PICTURES}/${oslo.id}`, { headers: ola.headers });
    expect(new Uint8Array(await served.arrayBuffer())).toEqual(new Uint8Array(PNG));
    expect(Object.fromEntries(served.headers)).toMatchObject({
      'content-type': 'image/png',
      'x-content-type-options': 'nosniff',
      'content-security-policy': expect.stringContaining("default-src 'none'"),
    });

    await new Pictures(fleet.server.parts.data).sweep(Number.MAX_SAFE_INTEGER);
    expect(await statuses((id) => fleet.admin.get(`${PICTURES}/${id}`))).toEqual([200, 200, 404]);
    expect((await kim.delete(`${PICTURES}/${oslo.id}`)).status).toBe(403);
    await fleet.admin.delete(`${PICTURES}/${oslo.id}`);
    await expect.poll(() => screen.tile('plan')!.notice).toBe('Its picture was deleted.');
    expect(await fleet.server.parts.data.database.query('SELECT name FROM blobs')).toHaveLength(1);
  });
});

describe('wall links', () => {
  const TILES = { value: { type: 'value', ...TEMPERATURE }, led: { type: 'control', command: 'led' } };

  test("a link shows its board's values at its site, and opens nothing else", async () => {
    const link = await addLink((await addBoard(TILES)).id, 'oslo');
    const wall = await openWall(fleet.server.url, link);
    expect(wall.board!.tiles.map(({ id }) => id)).toEqual(['value']);
    expect(wall.value('oslo:1')).toBe(4);
    expect(wall.text).not.toMatch(/bergen|door-4711|admin/);

    const { anonymous } = fleet.server;
    for (const path of [BOARDS, LINKS, '/api/fleet/devices', '/api/2/things/oslo:1', '/api/fleet/live'])
      expect((await anonymous.get(path, wallHeaders(link))).status, path).toBe(401);
    const guessed = { url: link.url.replace(/.$/, (last: string) => (last === '0' ? '1' : '0')) };
    expect((await openWall(fleet.server.url, guessed)).status).toBe(401);
    expect((await vera.post(LINKS, { label: 'x', boardId: 'overview' })).status).toBe(403);
    expect((await kim.post(LINKS, { label: 'x', boardId: 'overview', siteId: 'bergen' })).status).toBe(404);
  });

  test('a link never shows more than its maker may still read, and ends with their access', async () => {
    const liv = await addMember('liv', 'oslo', 'operator');
    const { id } = await addBoard(TILES);
    const link = await addLink(id, undefined, liv);
    const [wall, atOslo] = await Promise.all(
      [link, await addLink(id, 'oslo', liv)].map((each) => openWall(fleet.server.url, each)),
    );
    expect([...wall!.devices.keys()]).toEqual(['oslo:1', 'oslo:2']);

    await fleet.setPolicyEntry('oslo:2', 'liv', {
      'thing:/features/air/properties/temperature': { revoke: ['READ'] },
    });
    await fleet.report('oslo:2', { air: { temperature: 77.25 } });
    await expect.poll(() => wall!.tile('value')!.thingIds).toEqual(['oslo:1']);
    expect(wall!.text).not.toContain('77.25');

    await fleet.admin.delete('/api/fleet/sites/oslo/members/liv');
    await Promise.all([wall!.ended, atOslo!.ended]);
    expect(atOslo!.error).toMatchObject({ status: 401, error: 'boards:link.ended' });
    await fleet.admin.delete('/api/fleet/users/liv');
    await addMember('liv', 'oslo', 'operator');
    expect((await openWall(fleet.server.url, link)).status).toBe(401);
  });

  test("an editor cannot reach another site, or what is hidden from them, through an admin's link", async () => {
    const { id } = await addBoard({}, { sharing: 'site', siteId: 'oslo' });
    const wall = await openWall(fleet.server.url, await addLink(id));
    const tiles = stacked({ peek: { type: 'grid', devices: { filter: 'like(thingId,"bergen:*")' } } });
    await kim.put(`${BOARDS}/${id}`, { name: 'Peek', tiles, revision: 1 });
    await expect.poll(() => wall.tile('peek')).toMatchObject({ thingIds: [] });
    await fleet.setPolicyEntry('oslo:2', 'kim', {
      'thing:/features/air/properties/code': { revoke: ['READ'] },
    });
    await kim.put(`${BOARDS}/${id}`, {
      name: 'Peek',
      tiles: stacked({ code: { type: 'grid', property: 'air/code' } }),
      revision: 2,
    });
    await expect.poll(() => wall.tile('code')).toMatchObject({ thingIds: ['oslo:1'] });
    expect((await fleet.admin.post(LINKS, { label: 'x', boardId: id, siteId: 'bergen' })).status).toBe(404);
  });

  test('revoking a link or deleting its board ends its open stream', async () => {
    const { id } = await addBoard(TILES, { sharing: 'site', siteId: 'oslo' });
    const links = [await addLink(id), await addLink(id)];
    const walls = await Promise.all(links.map((link) => openWall(fleet.server.url, link)));
    expect((await ola.delete(`${LINKS}/${links[0].id}`)).status).toBe(404);
    expect((await kim.delete(`${LINKS}/${links[0].id}`)).status).toBe(204);
    await fleet.report('oslo:1', { air: { temperature: 5.125 } });
    await walls[0]!.ended;
    expect(walls[0]!.text).not.toContain('5.125');
    await expect.poll(() => walls[1]!.value('oslo:1')).toBe(5.125);

    await kim.delete(`${BOARDS}/${id}`);
    await walls[1]!.ended;
    expect(await fleet.read(`wall-links?board=${id}`)).toEqual({ items: [] });
  });

  test('a later site of the same id gets no board or link of a deleted one', async () => {
    const site = { id: 'gone', name: 'Gone' };
    await created(fleet.admin, '/api/fleet/sites', site);
    const { id } = await addBoard({}, { sharing: 'site', siteId: 'gone' });
    const link = await addLink('overview', 'gone');
    await fleet.admin.delete('/api/fleet/sites/gone');
    await expect
      .poll(async () => (await fleet.read('wall-links?board=overview')).items[0].siteId)
      .toBe('gone (deleted)');
    await created(fleet.admin, '/api/fleet/sites', site);
    expect((await openWall(fleet.server.url, link)).status).toBe(401);
    expect((await watch(fleet.admin, id)).error).toMatchObject({ error: 'boards:site.notfound' });
    expect((await vera.get(`${BOARDS}/${id}`)).status).toBe(404);
  });

  test('a link outlives a restart, and its secret is stored nowhere', async () => {
    const body = { label: 'Hall', boardId: 'overview', siteId: 'bergen' };
    const link = (await fleet.admin.post(LINKS, body, { 'idempotency-key': 'hall' })).body;
    const secret = link.url.slice(-48);
    expect(JSON.stringify(fleet.server.parts.vault.get(linkRecords, link.id))).not.toContain(secret);
    expect(
      (await fleet.admin.get(LINKS)).text + (await fleet.admin.get('/api/fleet/audit')).text,
    ).not.toContain(secret);
    const { dataDir } = fleet.server.settings;
    await fleet.server.restart({}, () => {
      for (const file of readdirSync(dataDir, { withFileTypes: true }).filter((entry) => entry.isFile()))
        expect(readFileSync(join(dataDir, file.name)).includes(secret), file.name).toBe(false);
    });
    expect((await openWall(fleet.server.url, link)).value('bergen:1')).toBe(8);
  });
});
