import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { HttpClientFactory } from '@node-wot/binding-http';
import { Servient } from '@node-wot/core';
import Schema from 'typebox/schema';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import W3C_SCHEMA from 'wot-thing-description-types/schema/td-json-schema-validation.json';
import { MAX_MODEL_BYTES } from '../../src/features/wot/downloads.ts';
import { grant, online, register } from '../link/support.ts';
import { policyWith } from '../streams/cast.ts';
import { ADMIN_PASSWORD, startTestServer } from '../support/server.ts';

const THINGS = '/api/2/things';
const TD = { accept: 'application/td+json' };

/** Serves `pages` by path: a model, or a function that answers. */
async function startHost() {
  const pages = new Map();
  const asked = [];
  const host = createServer((request, response) => {
    asked.push(request.url);
    const page = pages.get(request.url);
    if (typeof page === 'function') page(response);
    else response.writeHead(page ? 200 : 404).end(JSON.stringify(page));
  }).listen(0, '127.0.0.1');
  await once(host, 'listening');
  afterAll(() => void host.close().closeAllConnections());
  const { port } = host.address();
  return { pages, asked, port, url: `http://127.0.0.1:${port}` };
}

const [allowed, other] = [await startHost(), await startHost()];
const server = await startTestServer({ modelOrigins: [allowed.url] });
afterAll(() => server.stop());
const users = {};
for (const name of ['alice', 'bob', 'carol']) users[name] = await server.addUser(name);
const { alice, bob } = users;

const model = (content) => ({ '@type': 'tm:ThingModel', title: 'Model', ...content });
const hrefs = ({ forms }) => forms.map(({ op, href }) => `${op} ${href}`);

async function described(user, path: string) {
  const answer = await user.get(`${THINGS}/${path}`, TD);
  expect(answer.status, answer.text).toBe(200);
  expect(answer.headers.get('content-type')).toBe(TD.accept);
  expect(Schema.Errors(W3C_SCHEMA, answer.body)).toEqual([true, []]);
  return answer.body;
}

describe('from what a device declares', () => {
  const declarations = [
    { feature: 'climate', property: 'temperature', label: 'Temperature', unit: '°C', min: -40, max: 80 },
    { feature: 'climate', property: 'setpoint', writable: true },
    { feature: 'led', property: 'on', type: 'boolean' },
    { command: 'led', parameters: { on: 'boolean' }, shows: 'led/on' },
    { command: 'wipe' },
  ];

  async function greenhouse(thingId: string, options = {}) {
    const device = await online(await register(server, thingId), { declarations, ...options });
    await device.report({ climate: { temperature: 21.5, 'air pressure': 1013 } });
    await device.flush();
    await expect.poll(async () => (await described(server.admin, thingId)).actions).toBeDefined();
  }

  test('node-wot reads a property, writes a setting and invokes an action on the device', async () => {
    const [commands, desired] = [[], []];
    await greenhouse('wot:north', {
      onCommand: ({ subject, payload }) => {
        commands.push([subject, payload]);
        return { payload: { done: true } };
      },
      onDesired: (properties) => void desired.push(properties),
    });
    const servient = new Servient();
    servient.addClientFactory(new HttpClientFactory());
    const login = { username: 'admin', password: ADMIN_PASSWORD };
    servient.addCredentials({ 'urn:wot:north': login, 'urn:wot:north/features/climate': login });
    const wot = await servient.start();
    onTestFinished(() => servient.shutdown());

    const thing = await wot.consume(await described(server.admin, 'wot:north'));
    expect(await (await thing.readProperty('climate/temperature')).value()).toBe(21.5);
    expect(await (await thing.invokeAction('led', { on: true })).value()).toEqual({ done: true });
    await thing.invokeAction('wipe');
    expect(commands).toEqual([
      ['led', { on: true }],
      ['wipe', null],
    ]);

    const climate = await wot.consume(await described(server.admin, 'wot:north/features/climate'));
    expect(await (await climate.readProperty('air pressure')).value()).toBe(1013);
    await climate.writeProperty('setpoint', 19);
    await expect.poll(() => desired.at(-1)).toEqual({ climate: { setpoint: 19 } });
  });

  test('it holds only what the caller may read, write and send', async () => {
    await greenhouse('wot:south');
    await server.admin.put(`${THINGS}/wot:south/attributes/name`, 'Secret garden');
    await grant(server, 'wot:south', 'bob', {
      'thing:/features/climate/properties/temperature': ['READ'],
      'thing:/features/climate/properties/setpoint': ['READ'],
      'message:/inbox/messages/led': ['WRITE'],
    });
    const { title, properties, actions, links } = await described(bob, 'wot:south');
    expect(title).toBe('wot:south');
    expect(properties).toEqual({
      'climate/temperature': expect.objectContaining({ title: 'Temperature', unit: '°C', maximum: 80 }),
      'climate/setpoint': expect.objectContaining({ readOnly: true }),
    });
    expect(Object.keys(actions)).toEqual(['led']);
    expect(links.map(({ href }) => href)).toEqual(['features/climate']);
    expect((await described(server.admin, 'wot:south')).title).toBe('Secret garden');

    const refusal = async (user, path) => (await user.get(`${THINGS}/${path}`, TD)).body.error;
    expect(await refusal(bob, 'wot:south/features/led')).toBe('things:feature.notfound');
    expect(await refusal(server.admin, 'wot:south/features/none')).toBe('things:feature.notfound');
    expect(await refusal(users.carol, 'wot:south')).toBe('things:thing.notfound');
    expect((await server.anonymous.get(`${THINGS}/wot:south`, TD)).status).toBe(401);
  });
});

test('a type describes a device that has never connected', async () => {
  const properties = [{ feature: 'cabinet', property: 'setpoint', type: 'number', writable: true }];
  await server.admin.post('/api/fleet/types', { id: 'freezer', name: 'Freezer', properties });
  await register(server, 'wot:freezer', { typeId: 'freezer' });
  expect(hrefs((await described(server.admin, 'wot:freezer/features/cabinet')).properties.setpoint)).toEqual([
    'readproperty properties/setpoint',
    'writeproperty desiredProperties/setpoint',
    'writeproperty desiredProperties/setpoint',
    'observeproperty,unobserveproperty properties/setpoint',
  ]);
});

describe('from a Thing Model', () => {
  test('it answers as Ditto was recorded to, but validates nothing and hides more', async () => {
    const text = readFileSync(
      new URL('../../../../e2e/ditto/fixtures/thing-description.json', import.meta.url),
      'utf8',
    )
      .replaceAll('{{ns}}', 'recorded')
      .replaceAll('{{port}}', allowed.port)
      .replaceAll('http://127.0.0.1:18080', server.url)
      .replace(/\{\{(\w+)\}\}/g, 'local:$1');
    const steps = JSON.parse(text, (key, value) => (key === 'created' ? expect.any(String) : value));
    for (const { serverReceive, serverAnswer } of steps)
      if (serverAnswer?.status === 200) allowed.pages.set(serverReceive.url, serverAnswer.body);

    for (const { http, answer } of steps) {
      if (!http || answer.body?.error === 'wot:payload.validation.error') continue;
      const { status, body } = await users[http.as].call(http.method, http.path, http.body, http.headers);
      expect(status, http.path).toBe(answer.status);
      // Bob may neither read the definition nor hear the outbox.
      if (http.as === 'bob') {
        answer.body.links.shift();
        delete answer.body.forms;
      }
      const { schemaDefinitions, message, description, ...rest } = body ?? {};
      expect(status < 400 && description ? { ...rest, description } : rest).toEqual(answer.body ?? {});
    }
  });

  test('extensions, references, categories and placeholders are resolved', async () => {
    const level = { type: 'integer', maximum: '{{MOST}}', title: 'Level' };
    const wiring = { type: 'object', properties: { pin: { type: 'integer' }, colour: { type: 'string' } } };
    allowed.pages.set('/base/switch', model({ properties: { on: { type: 'boolean' }, level, wiring } }));
    const lamp = model({
      title: 'Lamp {{ SERIAL }}',
      links: [{ rel: 'tm:extends', href: 'base/switch' }],
      properties: {
        dim: { 'tm:ref': 'base/switch#/properties/level', title: null, 'ditto:category': 'set' },
      },
    });
    allowed.pages.set('/lamp', (response) => response.end(`\uFEFF${JSON.stringify(lamp)}`));
    const created = await alice.put(`${THINGS}/wot:lamp`, {
      definition: `${allowed.url}/lamp`,
      attributes: { on: true, 'model-placeholders': { MOST: 9, SERIAL: 7 } },
      _policy: policyWith({ 'thing:/attributes': ['READ'], 'thing:/attributes/wiring/pin': null }),
    });
    expect(created.body.attributes).toMatchObject({ on: true, level: 0, set: { dim: 0 } });

    const { title, properties } = await described(bob, 'wot:lamp');
    expect(title).toBe('Lamp 7');
    expect(properties.level).toMatchObject({ title: 'Level', maximum: 9 });
    expect(properties.dim).not.toHaveProperty('title');
    expect(hrefs(properties.dim)[0]).toBe('readproperty attributes/set/dim');
    expect(Object.keys(properties.wiring.properties)).toEqual(['colour']);
    expect(allowed.asked.filter((path) => path === '/base/switch')).toHaveLength(1);

    await alice.delete(`${THINGS}/wot:lamp/attributes/model-placeholders`);
    expect((await bob.get(`${THINGS}/wot:lamp`, TD)).body.error).toBe('wot:tm.placeholder.unresolved');
  });

  test('a definition on another host is stored, and never fetched', async () => {
    const thing = `${THINGS}/wot:foreign`;
    expect((await alice.put(thing, { definition: `${other.url}/model` })).status).toBe(201);
    expect((await alice.get(thing, TD)).body.description).toMatch(/TWINSEAL_MODEL_ORIGINS/);
    await alice.put(`${thing}/attributes/floor`, 2);
    expect((await described(alice, 'wot:foreign')).properties.floor.type).toBe('number');
    expect(other.asked).toEqual([]);
  });

  const redirect = (location) => (response) => response.writeHead(302, { location }).end();
  const tenOf = (name) => Array(10).fill({ 'tm:ref': `#/${name}` });
  const multiplied = Object.fromEntries(
    [...'abcdef'].map((name, index) => [name, { of: tenOf('bcdefg'[index]) }]),
  );
  const inflating = gzipSync(JSON.stringify(model({ title: 'x'.repeat(MAX_MODEL_BYTES) })));

  test.each([
    ['redirect-away', redirect(`${other.url}/model`), /redirects to one that is not allowed/],
    ['redirect-circle', redirect('/redirect-circle'), /more than 3 times/],
    ['extends-away', model({ links: [{ rel: 'tm:extends', href: other.url }] }), /not allowed its host/],
    ['refers-away', model({ properties: { a: { 'tm:ref': `${other.url}#/a` } } }), /not allowed its host/],
    ['extends-itself', model({ links: [{ rel: 'tm:extends', href: 'extends-itself' }] }), /circle/],
    ['refers-to-nothing', model({ properties: { a: { 'tm:ref': '#/b' } } }), /no object/],
    ['multiplies', model({ ...multiplied, g: {} }), /too large/],
    ['inflates', (response) => response.setHeader('content-encoding', 'gzip').end(inflating), /256 KiB/],
    ['nests', (response) => response.end('['.repeat(100)), /64 levels/],
    ['other-json', { password: 'x' }, /not tm:ThingModel/],
    ['stalls', (response) => response.write('{'), /took over 5 s/],
  ])('a model that is refused: %s', async (name, page, cause) => {
    allowed.pages.set(`/${name}`, page);
    const refused = await alice.put(`${THINGS}/wot:${name}`, { definition: `${allowed.url}/${name}` });
    expect(refused.text).toMatch(cause);
    expect((await alice.get(`${THINGS}/wot:${name}`)).status).toBe(404);
    expect(other.asked).toEqual([]);
  });
});
