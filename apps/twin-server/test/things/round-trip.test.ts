import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestServer, type TestServer } from '../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const asJson = { 'content-type': 'application/json' };
const put = (path: string, body: string | Buffer, headers = {}) =>
  server.admin.put(`/api/2/things/${path}`, body, { ...asJson, ...headers });

test('every number that is accepted can be sent back as it came, also after a restart', async () => {
  const numbers = '[2.5e19,-2.5e19,9.3e18,1e17,1e20,1e21,9.223372036854776e18,9223372036854775807,5e-324]';
  expect((await put('trip:numbers', `{"attributes":{"n":${numbers}}}`)).status).toBe(201);
  const { text } = await server.admin.get('/api/2/things/trip:numbers');
  expect(JSON.parse(text).attributes.n).toEqual(JSON.parse(numbers));
  await server.restart();
  expect((await put('trip:numbers', text)).status).toBe(204);
  expect((await server.admin.get('/api/2/things/trip:numbers')).text).toBe(text);
  expect((await put('trip:numbers/attributes/n', '25000000000000000001')).status).toBe(400);
});

test('ids and names may hold any letter', async () => {
  const thing = { attributes: { Größe: 1, '😀': 2 }, features: { météo: { properties: { '°C': 3 } } } };
  expect((await put('trip:kühlraum', JSON.stringify(thing))).status).toBe(201);
  expect((await server.admin.get('/api/2/things/trip:kühlraum/features/météo/properties/°C')).body).toBe(3);
  const found = await server.admin.get('/api/2/search/things?filter=eq(attributes/Größe,1)');
  expect(found.body).toMatchObject({ items: [{ thingId: 'trip:kühlraum', ...thing }] });
  expect((await put('trip:control', '{"attributes":{"a\\u0085":1}}')).status).toBe(400);
});

test.each([
  ['/api/fleet/devices', '{"thingId":"p:x\\ud83d"}'],
  ['/api/2/things', '{"attributes":{"a":["\\uDE00"]}}'],
  ['/api/2/things', '{"attributes":{"a":[{"\\ud83d":1}]}}'],
  ['/api/fleet/tokens', '{"name":"cut \\ud83d"}'],
  ['/api/2/things', Buffer.from('{"attributes":{"a":"caf\xe9"}}', 'latin1')],
])('ill-formed text is refused: %s %s', async (path, body) => {
  const answer = await server.admin.post(path, body, asJson);
  expect([answer.status, answer.text]).toEqual([400, expect.stringMatching(/half of a character|UTF-8/)]);
});

test('ill-formed text is refused in paths and headers, and whole pairs pass', async () => {
  expect((await put('p:x%ED%A0%BD', '{}')).status).toBe(400);
  const metadata = { 'put-metadata': '[{"key":"attributes/m","value":"\\ud83d"}]' };
  expect((await put('trip:pair', '{"attributes":{}}', metadata)).status).toBe(400);
  expect((await put('trip:pair', '{"attributes":{"a":"\\ud83d\\ude00 \\\\ud83d"}}')).status).toBe(201);
});

test("a POST with no content type and an unknown placeholder get Ditto's answers", async () => {
  for (const body of [undefined, Buffer.from('{}')]) {
    const answer = await fetch(`${server.url}/api/2/things`, {
      method: 'POST',
      headers: server.admin.headers,
      body,
    });
    expect(await answer.json()).toMatchObject({ status: 415, error: 'mediatype.unsupported' });
  }
  const entries = { owner: { subjects: { '{{ request:nobody }}': { type: 'user' } }, resources: {} } };
  expect((await server.admin.put('/api/2/policies/trip:placeholder', { entries })).body).toMatchObject({
    status: 400,
    error: 'placeholder:placeholder.notresolvable',
  });
});
