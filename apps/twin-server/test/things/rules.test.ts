import { describe, expect, test } from 'vitest';
import { clock } from '../../src/base/time/clock.ts';
import { things } from '../../src/core/twins/record.ts';
import { failure, OWNER, R, RW, revoke, useTwins } from './support.ts';

// Ditto's rules that the recorded scenarios do not reach, and ours where we differ.
const world = useTwins();

describe('removing or replacing a parent needs WRITE on everything under it', () => {
  const attributes = { box: { locked: 1, free: 2 } };

  test.each([
    ['PUT', '/attributes/box', { free: 3 }],
    ['DELETE', '/attributes/box', undefined],
    ['PATCH', '/attributes/box', null],
    ['PATCH', '/attributes', { box: 5 }],
    ['PATCH', '', { attributes: null }],
    ['PATCH', '/attributes', { '{{ ~b.*~ }}': null }],
    ['PATCH', '/attributes/box', { '{{ ~.*~ }}': null }],
    ['PATCH', '/attributes', { '{{ ~box~ }}': null, box: { free: 3 } }],
  ])('%s %s %j', async (method, path, body) => {
    const { url } = await world.addThing(
      { attributes },
      { 'thing:/': RW, 'thing:/attributes/box/locked': revoke('WRITE') },
    );
    expect((await world.bob.call(method, url + path, body)).status).toBe(403);
    expect((await world.bob.patch(`${url}/attributes/box`, { '{{ ~f.*~ }}': null })).status).toBe(204);
    expect((await world.bob.get(`${url}/attributes`)).body).toEqual({ box: { locked: 1 } });
  });

  test('a right below a plain value is no right to turn that value into an object', async () => {
    const { url } = await world.addThing(
      { attributes: { serial: 42 } },
      { 'thing:/attributes/serial/note': RW },
    );
    expect((await world.bob.put(`${url}/attributes/serial/note`, 'x')).status).toBe(403);
    expect((await world.bob.patch(url, { attributes: { serial: { note: 'x' } } })).status).toBe(403);
  });
});

describe('what a user may not read stays hidden', () => {
  const forBob = { 'thing:/': RW, 'thing:/attributes/pin': revoke('READ', 'WRITE') };
  const note = (key) => ({ 'put-metadata': JSON.stringify([{ key, value: 'secret' }]) });

  test('from entity tags, conditions and earlier revisions', async () => {
    const { url } = await world.addThing({ attributes: { pin: 1, name: 'a' } }, forBob);
    const tag = async () => (await world.bob.get(`${url}/attributes`)).headers.get('etag');
    const before = await tag();
    await world.alice.put(`${url}/attributes/pin`, 2);
    expect(await tag()).toBe(before);
    const conditions = { 'merge-thing-patch-conditions': '{"name":"eq(attributes/pin,2)"}' };
    expect(failure(await world.bob.patch(`${url}/attributes`, { name: 'b' }, conditions))).toBe(
      '412 things:condition.failed',
    );
    expect((await world.bob.get(`${url}/attributes?at-historical-revision=1`)).body).toEqual({ name: 'a' });
  });

  test('from its metadata, which the user cannot write either', async () => {
    const { url } = await world.addThing({ attributes: { pin: 1, name: 'a' } }, forBob);
    await world.alice.put(`${url}/attributes/pin`, 2, note('previous'));
    expect((await world.bob.get(`${url}?fields=_metadata`)).text).not.toContain('secret');
    expect((await world.bob.get(url, { 'get-metadata': '*' })).headers.get('ditto-metadata')).not.toContain(
      'secret',
    );
    expect((await world.bob.get(`${url}?condition=exists(_metadata/attributes/pin)`)).status).toBe(412);
    expect((await world.bob.patch(`${url}/attributes`, { name: 'b' }, note('pin/previous'))).status).toBe(
      403,
    );
    expect(
      (await world.bob.patch(`${url}/attributes`, { name: 'b' }, { 'delete-metadata': '*' })).status,
    ).toBe(403);
  });

  test('inside the items of an array', async () => {
    const attributes = { staff: [{ name: 'a', pay: 1 }, 7] };
    const { url } = await world.addThing(
      { attributes },
      { 'thing:/': R, 'thing:/attributes/staff/pay': revoke('READ') },
    );
    expect((await world.bob.get(`${url}/attributes/staff`)).body).toEqual([{ name: 'a' }, 7]);
    expect((await world.alice.get(`${url}/attributes?fields=staff/pay`)).body).toEqual({
      staff: [{ pay: 1 }, 7],
    });
  });

  test('in the past of a deleted thing whose id someone else has taken', async () => {
    const { url, policyUrl } = await world.addThing({ attributes: { pin: 1 } });
    await world.alice.delete(url);
    expect((await world.alice.get(`${url}/attributes/pin?at-historical-revision=1`)).body).toBe(1);
    await world.alice.delete(policyUrl);
    expect((await world.bob.put(url, {})).status).toBe(201);
    expect((await world.bob.get(`${url}?at-historical-revision=1`)).status).toBe(404);
    expect((await world.bob.get(`${policyUrl}?at-historical-revision=1`)).status).toBe(404);
  });
});

describe('metadata', () => {
  const features = {
    lamp: { properties: { on: true, color: { r: 1 } } },
    fan: { properties: { on: false } },
  };
  const put = (key) => ({ 'put-metadata': JSON.stringify([{ key, value: 1 }]) });
  const metadata = async (url) => (await world.alice.get(`${url}?fields=_metadata`)).body._metadata;

  test.each([
    ['/features/lamp/properties', '*/k', { lamp: { properties: { on: { k: 1 }, color: { r: { k: 1 } } } } }],
    ['/features/lamp', 'properties/*/k', { lamp: { properties: { on: { k: 1 }, color: { k: 1 } } } }],
    [
      '/features',
      '*/properties/on/k',
      { lamp: { properties: { on: { k: 1 } } }, fan: { properties: { on: { k: 1 } } } },
    ],
    ['', 'features/fan/properties/*/k', { fan: { properties: { on: { k: 1 } } } }],
  ])('a wildcard at %j such as %s is put, read and deleted', async (path, key, expected) => {
    const { url } = await world.addThing({ features });
    const { body } = await world.alice.get(url + path);
    await world.alice.put(url + path, body, put(key));
    expect(await metadata(url)).toEqual({ features: expected });
    expect(
      (await world.alice.get(url + path, { 'get-metadata': key })).headers.get('ditto-metadata'),
    ).toContain('"on":{"k":1}');
    await world.alice.put(url + path, body, { 'delete-metadata': key });
    expect(JSON.stringify(await metadata(url))).not.toContain('"k"');
  });

  test('bad headers are refused', async () => {
    const { url } = await world.addThing({ features });
    const patch = async (headers) => failure(await world.alice.patch(url, { attributes: {} }, headers));
    expect(await patch(put('features/lamp/*/k'))).toBe('400 header.invalid');
    expect(await patch({ 'put-metadata': '{' })).toBe('400 header.invalid');
    expect(await patch({ ...put('k'), 'delete-metadata': 'k' })).toBe('400 things:metadata.headersconflict');
  });
});

test('several things come in the order asked for, less those that are missing or hidden', async () => {
  const [first, hidden, last] = [
    await world.addThing({}, { 'thing:/': R }),
    await world.addThing(),
    await world.addThing({}, { 'thing:/': R }),
  ];
  const { body } = await world.bob.get(
    `/api/2/things?ids=${last.id},${hidden.id},no:such,${first.id}&fields=thingId`,
  );
  expect(body).toEqual([{ thingId: last.id }, { thingId: first.id }]);
});

test('a policy is copied by its id or from a thing, by those who may read it', async () => {
  const source = await world.addThing({}, { 'thing:/': R });
  const { entries } = (await world.alice.get(source.policyUrl)).body;
  for (const [id, from] of [
    ['copy:a', source.id],
    ['copy:b', `{{ ref:things/${source.id}/policyId }}`],
  ]) {
    expect(failure(await world.bob.put(`/api/2/things/${id}`, { _copyPolicyFrom: from }))).toBe(
      '404 policies:policy.notfound',
    );
    expect((await world.alice.put(`/api/2/things/${id}`, { _copyPolicyFrom: from })).status).toBe(201);
    expect((await world.alice.get(`/api/2/policies/${id}`)).body).toEqual({
      policyId: id,
      imports: {},
      entries,
    });
  }
  const both = { _copyPolicyFrom: source.id, _policy: { entries: { OWNER } } };
  expect(failure(await world.alice.put('/api/2/things/copy:c', both))).toBe('400 things:policy.conflicting');
});

test('any of a long run of revisions can be read, by number or by time, also after a restart', async () => {
  const { id, url } = await world.addThing({ attributes: { n: 1 } });
  let halfway;
  for (let start = 2; start < 2000; start += 200) {
    await world.server.parts.data.transact((transaction) => {
      for (let value = start; value < start + 200; value++) {
        transaction.write(things, id, {
          op: 'put',
          path: ['attributes', 'n'],
          value,
          at: transaction.now,
          cause: { subject: 't:t' },
        });
      }
    });
    const writtenBy = clock.now();
    if (start === 802) halfway = new Date(writtenBy).toISOString();
    await expect.poll(() => clock.now(), { interval: 1 }).toBeGreaterThan(writtenBy);
  }
  await world.server.restart();
  for (const revision of [1, 2, 777, 1990, 2001]) {
    expect((await world.alice.get(`${url}/attributes/n?at-historical-revision=${revision}`)).body).toBe(
      revision,
    );
  }
  expect((await world.alice.get(`${url}/attributes/n`, { 'at-historical-timestamp': halfway })).body).toBe(
    1001,
  );
  expect(failure(await world.alice.get(url, { 'at-historical-timestamp': '2001-01-01T00:00:00Z' }))).toBe(
    '404 things:thing.history.notfound',
  );
  expect(failure(await world.alice.get(url, { 'at-historical-revision': 'last' }))).toBe(
    '400 header.invalid',
  );
});

test('of many writes that race for one revision, one wins', async () => {
  const { url } = await world.addThing();
  const writes = Array.from({ length: 16 }, (_, n) =>
    world.alice.put(url, { attributes: { n } }, { 'if-match': '"rev:1"' }),
  );
  expect((await Promise.all(writes)).map(({ status }) => status).sort()).toEqual([
    204,
    ...Array(15).fill(412),
  ]);
});

test('a write that wants no response is stored all the same', async () => {
  const { url } = await world.addThing();
  expect(await world.alice.put(`${url}/attributes/a?timeout=0`, 1)).toMatchObject({ status: 202, text: '' });
  expect((await world.alice.get(`${url}/attributes/a/`)).body).toBe(1);
  expect(failure(await world.alice.put(`${url}/attributes/a?timeout=0&response-required=true`, 2))).toBe(
    '400 header.invalid',
  );
  expect((await world.alice.get(`${url}?response-required=false`)).status).toBe(400);
});

test('delete hooks run only for a delete that is allowed, and can stop it', async () => {
  const { id, url } = await world.addThing({}, { 'thing:/': R });
  const calls = [];
  world.server.parts.deletion.before(async (thingId) => {
    if (thingId === id && calls.push(thingId) === 1) throw new Error('The vault is away.');
  });
  await world.bob.delete(url);
  await world.alice.delete(url, { 'if-match': '"rev:9"' });
  expect(calls).toEqual([]);
  const actor = world.server.parts.users.principal('alice');
  await expect(
    world.server.parts.things.execute({ actor, method: 'DELETE', id, path: [], headers: {} }),
  ).rejects.toThrow('vault');
  expect((await world.alice.delete(url)).status).toBe(204);
});

test('a viewer creates nothing', async () => {
  const viewer = await world.server.addUser('vera', 'viewer');
  expect((await viewer.put('/api/2/things/vera:t', {})).status).toBe(403);
  expect(
    (await viewer.put('/api/2/policies/vera:p?allow-policy-lockout=true', { entries: { OWNER } })).status,
  ).toBe(403);
});

test('a list of ids may repeat one, and end in a comma', async () => {
  const { id } = await world.addThing();
  const thing = { thingId: id, policyId: id };
  expect((await world.alice.get(`/api/2/things?ids=${id},${id},&fields=`)).body).toEqual([thing, thing]);
});

test('an address may end in a slash', async () => {
  const { alice } = world;
  const made = await alice.post('/api/2/things/?namespace=slash', {});
  const { thingId } = made.body;
  expect(made.headers.get('location')).toBe(`${world.server.url}/api/2/things/${thingId}`);
  for (const path of [
    `things/?ids=${thingId}`,
    'things/?namespaces=slash',
    'search/things/?namespaces=slash',
  ]) {
    expect((await alice.get(`/api/2/${path}`)).text).toContain(thingId);
  }
  expect((await alice.get('/api/2/whoami/')).body.defaultSubject).toBe('local:alice');
  expect((await alice.post(`/api/2/things/${thingId}/inbox/claim/?timeout=0`)).status).toBe(202);
  expect((await alice.delete('/api/2/things/')).status).toBe(405);
  expect((await world.server.anonymous.get('/api/2/things/')).status).toBe(401);
});

test('asking for no acknowledgement is not asking for no response', async () => {
  const { url } = await world.addThing();
  expect((await world.alice.put(`${url}/attributes/a`, 1, { 'requested-acks': '' })).status).toBe(201);
});

describe('a write tells nothing of what its author may not read', () => {
  const content = { attributes: { pin: 1234, safe: {} }, features: { lamp: {}, vault: {} } };

  test('by if-equal', async () => {
    const { url } = await world.addThing(content, { 'thing:/attributes': { grant: ['WRITE'], revoke: [] } });
    // The bad metadata would stop a wrong guess from overwriting the value.
    const headers = { 'if-equal': 'skip', 'put-metadata': '{' };
    for (const pin of [1234, 1235]) {
      expect(failure(await world.bob.put(`${url}/attributes/pin`, pin, headers))).toBe('400 header.invalid');
      expect(failure(await world.bob.patch(`${url}/attributes`, { pin }, headers))).toBe(
        '400 header.invalid',
      );
    }
  });

  test('by a pattern or an empty object', async () => {
    const { url } = await world.addThing(content, { 'thing:/features/lamp': RW });
    for (const patch of [
      { features: { '{{ ~v.*~ }}': null } },
      { features: { '{{ ~x.*~ }}': null } },
      { attributes: { safe: {} } },
      { attributes: { none: {} } },
    ]) {
      expect(failure(await world.bob.patch(url, patch))).toBe('403 things:thing.notmodifiable');
    }
  });
});
