import { expect, onTestFinished, test } from 'vitest';
import { useFleet } from '../fleet/support.ts';
import { openEvents, openSocket } from '../streams/readers.ts';

const fleet = useFleet();
const ID = 'yard:rover';
const THING = `/api/2/things/${ID}`;
const SECRET = 'features/location/properties/latitude';
const READ = { grant: ['READ'] };
const SEARCH = '/api/2/search/things';

/** Each of these answers holds the secret, or depends on it, for as long as it may be read. */
const WAYS: [path: string, telltale: RegExp][] = [
  [THING, /latitude/],
  [`${THING}/${SECRET}`, /^5\d\.25$/],
  [`${THING}/features?fields=*/properties`, /latitude/],
  [`${THING}?condition=gt(${SECRET},50)`, /thingId/],
  [`${THING}?at-historical-revision=2`, /51\.25/],
  [`/api/2/things?ids=${ID}`, /latitude/],
  ['/api/2/things', /5\d\.25/],
  [SEARCH, /5\d\.25/],
  [`${SEARCH}?filter=gt(${SECRET},50)`, /rover/],
  [`${SEARCH}?filter=gt(features/*/properties/latitude,50)`, /rover/],
  [`${SEARCH}?option=sort(-${SECRET}),size(1)`, /rover/],
  [`${SEARCH}/count?filter=exists(${SECRET})`, /^2$/],
  [`/api/fleet/history/${ID}/location/latitude`, /51\.25/],
  [`/api/fleet/history/${ID}/location/latitude?buckets=10`, /"count"/],
  [`/api/fleet/history/${ID}/location/latitude?format=csv`, /51\.25/],
  ['/api/fleet/history?properties=location/latitude&figures=min', /51\.25/],
  ['/api/fleet/history?properties=location/latitude&figures=min&format=csv', /51\.25/],
  ['/api/fleet/devices?q=rover', /latitude/],
  [`/api/fleet/devices?filter=gt(${SECRET},50)`, /rover/],
  [`/api/fleet/devices?sort=-${SECRET}&limit=1`, /rover/],
  [`/api/fleet/devices/${ID}`, /latitude/],
  [`/api/fleet/devices/${ID}/frames`, /items/],
  [`/api/fleet/things/${ID}/access`, /5\d\.25/],
  ['/api/fleet/positions', /rover/],
  ['/api/fleet/alerts', /51\.25/],
  ['/api/fleet/overview', /51\.25/],
];

/** These never hold a twin's values, or are closed to a viewer. */
const SILENT = ['events', 'audit', `devices/${ID}/commands`, `devices/${ID}/link`, `devices/${ID}/bundle`]
  .map((path) => `/api/fleet/${path}`)
  .concat('/metrics');

test('revoking READ on one property takes it from every way out, open streams included', async () => {
  const { url } = fleet.server;
  const vera = await fleet.server.addUser('vera', 'viewer');
  const move = (latitude: number, longitude: number) =>
    fleet.report(ID, { location: { latitude, longitude } });
  await fleet.register(ID);
  await fleet.register('yard:post');
  await fleet.report('yard:post', { location: { latitude: 40, longitude: 1 } });
  await move(51.25, 1);
  const condition = {
    type: 'threshold',
    feature: 'location',
    property: 'latitude',
    direction: 'above',
    limit: 50,
  };
  await fleet.admin.post('/api/fleet/alert-rules', { name: 'North', condition });
  await expect.poll(async () => (await fleet.read('alerts', vera)).total).toBe(1);

  const socket = await openSocket(url, vera.headers);
  await socket.ask('START-SEND-EVENTS?extraFields=features');
  const streams = {
    socket,
    changes: await openEvents(`${url}${THING}?fields=features,_context&extraFields=features`, vera.headers),
    feed: await openEvents(`${url}/api/fleet/live?row=${ID}&device=${ID}&alerts=true`, vera.headers),
  };
  const filtered = await openEvents(`${url}/api/2/things?filter=gt(${SECRET},50)`, vera.headers);
  onTestFinished(() => {
    for (const stream of [...Object.values(streams), filtered]) stream.close();
  });

  async function telling(): Promise<string[]> {
    const found = [];
    for (const [path, telltale] of WAYS) {
      const { status, text } = await vera.get(path);
      if (status === 200 && telltale.test(text)) found.push(path);
    }
    const past = await openEvents(`${url}${THING}?from-historical-revision=1`, vera.headers);
    const searched = await openEvents(`${url}${SEARCH}`, vera.headers);
    socket.send({ topic: 'yard/rover/things/twin/commands/retrieve', path: '/' });
    const others = {
      past: await past.rest(),
      searched: await searched.rest(),
      retrieved: await socket.next(),
    };
    return [...found, ...Object.keys(others).filter((name) => /5\d\.25/.test(JSON.stringify(others[name])))];
  }

  /** All that a stream sends, up to the reading with this longitude. */
  async function heardUntil(stream, longitude: number): Promise<string> {
    let text = '';
    while (!text.includes(`"longitude":${longitude}`))
      text += JSON.stringify((await stream.next()) ?? expect.fail());
    return text;
  }

  await move(52.25, 2);
  for (const stream of [...Object.values(streams), filtered]) {
    expect(await heardUntil(stream, 2)).toContain('52.25');
  }
  expect(await telling()).toEqual([...WAYS.map(([path]) => path), 'past', 'searched', 'retrieved']);

  await fleet.setPolicyEntry(ID, 'vera', { 'thing:/': READ, [`thing:/${SECRET}`]: { revoke: ['READ'] } });
  await move(53.25, 3);
  for (const stream of Object.values(streams)) expect(await heardUntil(stream, 3)).not.toMatch(/53\.25\b/);
  expect(await filtered.rest()).toEqual([]);
  expect(await telling()).toEqual([]);
  for (const path of SILENT) expect((await vera.get(path)).text, path).not.toMatch(/\b5[123]\.25\b/);
});
