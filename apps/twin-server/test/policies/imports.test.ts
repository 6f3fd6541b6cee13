import { expect, test } from 'vitest';
import { deviceRights } from '../../src/core/policies/enforcer.ts';
import { entryFor, failure, OWNER, R, RW, revoke, useTwins } from '../things/support.ts';

const world = useTwins();
const putPolicy = (id, entries, imports = {}) =>
  world.alice.put(`/api/2/policies/${id}`, { imports, entries: { OWNER, ...entries } });
const attributes = { a: 1, b: 2 };
const seenByBob = async ({ url }) => (await world.bob.get(url)).body.attributes;

test('an entry inherits from those that it references, and adds only what they allow', async () => {
  const role = { resources: { 'thing:/attributes/a': R }, allowedAdditions: ['subjects'] };
  await putPolicy('roles:plain', { role });
  const thing = await world.addThing({ attributes }, { 'thing:/attributes/b': R });
  const references = [{ import: 'roles:plain', entry: 'role' }];
  const referencesUrl = `${thing.policyUrl}/entries/guest/references`;

  expect(failure(await world.alice.put(referencesUrl, references))).toBe('400 policies:import.invalid');
  await world.alice.put(`${thing.policyUrl}/imports/roles:plain`, {});
  expect(await world.alice.put(referencesUrl, references)).toMatchObject({ status: 201, body: references });
  expect(await seenByBob(thing)).toEqual({ a: 1 });
  await world.alice.delete('/api/2/policies/roles:plain/entries/role/allowedAdditions');
  expect(await seenByBob(thing)).toEqual(attributes);

  expect(failure(await world.alice.delete(`${thing.policyUrl}/imports`))).toBe(
    '409 policies:import.referenceconflict',
  );
  await world.alice.delete(referencesUrl);
  expect((await world.alice.get(referencesUrl)).body).toEqual([]);
  expect((await world.alice.delete(`${thing.policyUrl}/imports`)).status).toBe(204);
  expect((await world.alice.get(`${thing.policyUrl}/imports`)).body).toEqual({});
});

test('a local reference must have a target, which then cannot be taken away', async () => {
  const { policyUrl } = await world.addThing();
  const refer = (...labels) =>
    world.alice.put(`${policyUrl}/entries/more`, { references: labels.map((entry) => ({ entry })) });
  for (const labels of [['more'], ['none'], ['guest', 'guest']]) {
    expect(failure(await refer(...labels))).toBe('400 policies:entry.invalid');
  }
  expect((await refer('guest')).status).toBe(201);
  expect(failure(await world.alice.delete(`${policyUrl}/entries/guest`))).toBe(
    '409 policies:entry.referenceconflict',
  );
  expect(failure(await world.alice.put(`${policyUrl}/entries/guest/importable`, 'never'))).toBe(
    '409 policies:entry.referenceconflict',
  );
});

test('an import reaches further only where it says so, and a cycle ends', async () => {
  await putPolicy('chain:root', { guest: entryFor('bob', { 'thing:/': R }) });
  await putPolicy('chain:middle', {}, { 'chain:root': {} });
  const thing = await world.addThing({ attributes });
  await world.alice.put(`${thing.policyUrl}/imports/chain:middle`, {});
  expect(await seenByBob(thing)).toBeUndefined();

  await world.alice.put('/api/2/policies/chain:root/imports/chain:middle', { transitiveImports: [thing.id] });
  await world.alice.put('/api/2/policies/chain:middle/imports', {
    [thing.id]: { transitiveImports: ['chain:root'] },
    'chain:root': {},
  });
  const transitive = `${thing.policyUrl}/imports/chain:middle/transitiveImports`;
  expect((await world.alice.put(transitive, ['chain:root'])).status).toBe(204);
  expect(await seenByBob(thing)).toEqual(attributes);
  expect(failure(await world.alice.put(transitive, [thing.id]))).toBe('400 policies:import.invalid');
});

test('listing an entry in an import takes READ on it, and the resolved view shows only what is readable', async () => {
  const open = entryFor('bob', { 'policy:/entries/open': R, 'policy:/entries/OWNER': R });
  await putPolicy('roles:closed', {
    open,
    closed: entryFor('carol', { 'thing:/': R }, { importable: 'explicit' }),
  });
  const { policyUrl } = await world.addThing({}, { 'policy:/': RW });
  expect((await world.bob.put(`${policyUrl}/imports/roles:closed`, {})).status).toBe(201);
  const listed = `${policyUrl}/imports/roles:closed/entries`;
  expect(failure(await world.bob.put(listed, ['closed']))).toBe('404 policies:policy.notfound');
  expect((await world.alice.put(listed, ['closed'])).status).toBe(204);

  const labels = async (user) =>
    Object.keys((await user.get(`${policyUrl}?policy-view=resolved`)).body.entries);
  expect(await labels(world.alice)).toContain('imported-roles:closed-closed');
  expect(await labels(world.bob)).toEqual([
    'owner',
    'guest',
    'imported-roles:closed-OWNER',
    'imported-roles:closed-open',
  ]);
});

test('a policy has at most ten imports, and cannot drop the one that its owner comes from', async () => {
  const imports = Object.fromEntries(Array.from({ length: 11 }, (_, index) => [`many:p${index}`, {}]));
  expect(failure(await putPolicy('many:all', {}, imports))).toBe('400 policies:imports.toolarge');
  await putPolicy('keeper:base', {});
  expect(
    (await world.alice.put('/api/2/policies/keeper:child', { imports: { 'keeper:base': {} } })).status,
  ).toBe(201);
  expect(failure(await world.alice.delete('/api/2/policies/keeper:child/imports/keeper:base'))).toBe(
    '403 policies:policy.modificationinvalid',
  );
});

test('an entry can be limited to namespaces', async () => {
  await putPolicy('tenants:all', { guest: entryFor('bob', { 'thing:/': R }) });
  const namespaces = '/api/2/policies/tenants:all/entries/guest/namespaces';
  expect(failure(await world.alice.put(namespaces, ['*']))).toBe('400 policies:entry.invalid');
  expect((await world.alice.put(namespaces, ['com.acme.*'])).status).toBe(204);
  for (const [namespace, status] of [
    ['com.acme.west', 200],
    ['com.acme', 404],
    ['com.acmes', 404],
  ]) {
    await world.alice.put(`/api/2/things/${namespace}:t`, { policyId: 'tenants:all' });
    expect((await world.bob.get(`/api/2/things/${namespace}:t`)).status).toBe(status);
  }
});

test('a placeholder names the caller, and earlier revisions of a policy stay readable', async () => {
  const url = '/api/2/policies/own:policy';
  await world.bob.put(url, {
    entries: {
      me: { subjects: { '{{ request:subjectId }}': { type: 'x' } }, resources: { 'policy:/': RW } },
    },
  });
  await world.bob.put(`${url}/entries/me/subjects/https://idp.example:carol`, { type: 'y' });
  expect(Object.keys((await world.bob.get(`${url}/entries/me/subjects`)).body)).toEqual([
    'local:bob',
    'https://idp.example:carol',
  ]);
  expect((await world.bob.get(`${url}/entries/me/subjects?at-historical-revision=1`)).body).toEqual({
    'local:bob': { type: 'x' },
  });
});

test('an imported entry can name the device of each importing policy', async () => {
  const devices = {
    subjects: { 'device:shared:a': { type: 'device' } },
    resources: { 'thing:/features': RW },
  };
  await putPolicy('roles:devices', { devices });
  const mayWrite = [];
  for (const id of ['shared:a', 'shared:b']) {
    await putPolicy(id, {}, { 'roles:devices': {} });
    mayWrite.push(
      await world.server.parts.data.read((reader) => deviceRights(reader, id, id).writeThing.any),
    );
  }
  expect(mayWrite).toEqual([true, false]);
});

test("a policy's own revokes and grants cut into those that it imports, and into no other importer's", async () => {
  await putPolicy('roles:reader', {
    reader: entryFor('bob', { 'thing:/attributes/a': R, 'thing:/attributes/b': revoke('READ') }),
  });
  const cases = [
    [{ 'thing:/attributes/a': revoke('READ') }, undefined],
    [{ 'thing:/attributes': R }, { a: 1 }],
    [{ 'thing:/attributes/b': R }, { a: 1 }],
  ];
  for (const [own, seen] of cases) {
    const thing = await world.addThing({ attributes }, own);
    await world.alice.put(`${thing.policyUrl}/imports/roles:reader`, {});
    const { status, body } = await world.bob.get(thing.url);
    expect([status, body.attributes]).toEqual([seen ? 200 : 404, seen]);
  }
});
