import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestServer, type TestServer } from '../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

test.for([
  ['users', { name: 'two words', password: 'long enough' }, 'name', /^Up to 64 letters/],
  ['users', { name: 'ann', password: 'a' }, 'password', /^Use at least \d+ characters/],
  ['users', { name: 'ann' }, 'password', /^Fill this in/],
  ['groups', { name: 'yard', seedHours: 1.5 }, 'seedHours', /^Give a whole number/],
  [
    'devices/batch',
    { devices: [{ thingId: 'a:b', rotateEveryDays: 0 }] },
    'devices/0/rotateEveryDays',
    /^Use 1 or more/,
  ],
])('a refusal of %s %j names the field and says what it takes', async ([route, body, field, rule]) => {
  const refusal = await server.admin.post(`/api/fleet/${route}`, body);
  expect(refusal.body).toMatchObject({ status: 400, field, description: expect.stringMatching(rule) });
  expect(refusal.text).not.toContain('pattern');
});

test('every pattern in a body has a description, which a form shows in its place', async () => {
  const { paths } = (await server.admin.get('/api/docs/openapi.json')).body;
  const bodies = Object.values(paths).flatMap((path) =>
    Object.values(path).map((route) => route.requestBody),
  );
  const patterns = [];
  JSON.stringify(bodies, (_key, part) => {
    if (typeof part?.pattern === 'string') patterns.push(part);
    return part;
  });
  expect(patterns.length).toBeGreaterThan(3);
  expect(patterns.filter(({ description }) => !description)).toEqual([]);
});
