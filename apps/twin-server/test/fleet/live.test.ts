import { expect, onTestFinished, test } from 'vitest';
import { type Api, useFleet } from './support.ts';

const fleet = useFleet();

async function follow(query: string, api: Api = fleet.admin) {
  const abort = new AbortController();
  onTestFinished(() => abort.abort());
  const response = await fetch(`${fleet.server.url}/api/fleet/live?${query}`, {
    headers: api.headers,
    signal: abort.signal,
  });
  const feed = {
    text: '',
    of: (name: string) =>
      [...feed.text.matchAll(new RegExp(`data:(.*)\\nevent:${name}\\n`, 'g'))].map(([, data]) =>
        JSON.parse(data!),
      ),
    latestValues: () =>
      feed
        .of('rows')
        .flat()
        .at(-1)
        .values.map(({ value }: never) => value),
  };
  const sink = new WritableStream({
    write(chunk) {
      feed.text += chunk;
    },
  });
  response
    .body!.pipeThrough(new TextDecoderStream())
    .pipeTo(sink)
    .catch(() => {});
  await expect.poll(() => feed.of('ready')).toHaveLength(1);
  return feed;
}

test("a device's feed says when its values were taken, and by whom", async () => {
  await fleet.register('l:timed');
  const feed = await follow('device=l:timed');
  await fleet.admin.put('/api/2/things/l:timed/features/air', { properties: { celsius: 20 } });
  await expect
    .poll(() => feed.of('reading'))
    .toMatchObject([{ takenAt: expect.any(Number), timing: 'arrival', origin: { subject: 'local:admin' } }]);
});

test('a feed sends only the rows that it names, and merges a burst', async () => {
  await Promise.all([fleet.register('l:shown'), fleet.register('l:other')]);
  const feed = await follow('row=l:shown');
  expect(feed.of('rows')).toMatchObject([[{ thingId: 'l:shown', status: 'never-seen' }]]);
  await fleet.report('l:other', { climate: { temperature: 1 } });
  await Promise.all(
    Array.from({ length: 200 }, (_, n) => fleet.report('l:shown', { climate: { temperature: n } })),
  );
  await expect.poll(feed.latestValues).toEqual([199]);
  expect(feed.of('rows')).toHaveLength(2);
  expect(feed.text).not.toContain('l:other');
});

test("a device's feed has its commands, events, key and end", async () => {
  const [device, other] = [await fleet.register('l:page'), await fleet.register('l:far')];
  const feed = await follow('device=l:page');
  fleet.server.parts.events.report('replay', other, '');
  fleet.server.parts.events.report('replay', device, '');
  await fleet.admin.post('/api/fleet/devices/l:page/commands', { subject: 'led' });
  await fleet.admin.post('/api/fleet/devices/l:page/rotate');
  await expect.poll(() => feed.of('event')).toMatchObject([{ kind: 'replay', thingId: 'l:page' }]);
  await expect.poll(() => feed.of('command')).toMatchObject([{ subject: 'led', state: 'queued' }]);
  await expect
    .poll(() => feed.of('device').at(-1))
    .toMatchObject({ openEvents: 1, key: { state: 'rotation-wished' } });
  await fleet.admin.delete('/api/2/things/l:page');
  await expect.poll(() => feed.of('gone')).toEqual([{ thingId: 'l:page' }]);
});

test('a right that is withdrawn holds for a feed that is already open', async () => {
  const user = await fleet.server.addUser('uma');
  const [mine, secret] = [await fleet.register('l:mine'), await fleet.register('l:secret')];
  await fleet.setPolicyEntry('l:mine', 'uma', { 'thing:/': { grant: ['READ'] } });
  await fleet.report('l:mine', { climate: { temperature: 1, humidity: 2 } });
  const feed = await follow('row=l:mine&row=l:secret&device=l:mine&events=true', user);
  expect(feed.latestValues()).toEqual([1, 2]);

  await fleet.setPolicyEntry('l:mine', 'uma', {
    'thing:/': { grant: ['READ'] },
    'thing:/features/climate/properties/temperature': { revoke: ['READ'] },
  });
  await expect.poll(feed.latestValues).toEqual([2]);
  fleet.server.parts.events.report('clone', secret, '');
  fleet.server.parts.events.report('replay', mine, '');
  await fleet.report('l:secret', { climate: { humidity: 777.5 } });
  await fleet.report('l:mine', { climate: { temperature: 777.5, humidity: 3 } });
  await expect.poll(() => feed.of('event')).toMatchObject([{ kind: 'replay' }]);
  await expect.poll(feed.latestValues).toEqual([3]);
  expect(feed.text).not.toContain('777.5');

  await fleet.admin.delete('/api/2/policies/l:mine/entries/uma');
  await expect.poll(() => feed.of('gone')).toEqual([{ thingId: 'l:secret' }, { thingId: 'l:mine' }]);
});

test('when very many events change at once, the reader is told to fetch the list', async () => {
  const devices = Array.from({ length: 300 }, (_, n) => ({ thingId: `many:${n}` }));
  await fleet.admin.post('/api/fleet/devices/batch', { devices });
  const feed = await follow('events=true');
  for (const device of devices) fleet.server.parts.events.report('malformed', device, '');
  await expect.poll(() => feed.of('refetch')).toEqual([{ list: 'events' }]);
  expect(feed.of('event')).toHaveLength(100);
});
