import { pino } from 'pino';
import { Type } from 'typebox';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createApp } from '../../src/base/http/app.ts';
import { Listener } from '../../src/base/http/listener.ts';
import { readSettings } from '../../src/base/settings/settings.ts';
import { apiClient } from '../support/client.ts';

async function startApp(addRoutes) {
  const settings = readSettings({ httpPort: 0 });
  const app = createApp(settings, pino({ level: 'silent' }), undefined);
  addRoutes(app);
  const listener = new Listener(app, settings);
  await listener.start();
  return { listener, client: apiClient(() => listener.url) };
}

let running;
const send = (text, type = 'application/json') =>
  running.client.post('/echo', text, { 'content-type': type });

beforeAll(async () => {
  running = await startApp((app) => {
    const querystring = Type.Object({
      count: Type.Integer({ default: 7 }),
      name: Type.Optional(Type.String()),
      on: Type.Optional(Type.Boolean()),
      ids: Type.Optional(Type.Array(Type.String())),
    });
    app.post('/echo', (request) => ({ got: request.body }));
    app.post('/raw', { config: { rawBody: true }, schema: { body: Type.String() } }, ({ body }) => [...body]);
    app.get('/query', { schema: { querystring } }, (request) => request.query);
    app.get('/broken', () => Promise.reject(new Error('secret detail')));
  });
});
afterAll(() => running.listener.stop());

test('JSON keeps every digit, and __proto__ as data', async () => {
  const text = '{"big":9223372036854775807,"__proto__":{"a":"[[\\"["}}';
  expect((await send(text)).text).toBe(`{"got":${text}}`);
});

test('JSON may nest 64 levels and no more', async () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  expect((await send(nested(64))).status).toBe(200);
  for (const depth of [65, 400_000]) {
    expect((await send(nested(depth))).body).toMatchObject({ status: 400, error: 'json.invalid' });
  }
});

test('a refusal names its cause, and does not quote the body', async () => {
  const broken = await send('{"password": hunter2}');
  expect(broken.body).toMatchObject({ status: 400, error: 'json.invalid' });
  expect(broken.text).not.toContain('hunter2');
  expect((await send('a=1', 'application/x-www-form-urlencoded')).body.error).toBe('mediatype.unsupported');
  expect((await send(' '.repeat(2 ** 20 + 1))).body).toMatchObject({
    status: 413,
    error: 'request.toolarge',
  });
  expect((await running.client.get('/%zz')).body).toMatchObject({ status: 400, error: 'request.invalid' });
  expect((await running.client.get('/nowhere')).body).toMatchObject({ status: 404, error: 'route.notfound' });
});

test('a fault of our own tells the client nothing about it', async () => {
  const { status, text } = await running.client.get('/broken');
  expect(status).toBe(500);
  expect(text).not.toContain('secret detail');
});

test('a route can take bytes of any type', async () => {
  const answer = await running.client.post('/raw', Uint8Array.of(0, 255), { 'content-type': 'image/x-odd' });
  expect(answer.body).toEqual([0, 255]);
});

test('a query takes the types and defaults of its schema', async () => {
  expect((await running.client.get('/query?name=007&on=false&ids=1')).body).toEqual({
    count: 7,
    name: '007',
    on: false,
    ids: ['1'],
  });
});

test('stopping answers the request in hand, and cuts streams', async () => {
  let answerSlowly;
  const { listener, client } = await startApp((app) => {
    app.get(
      '/slow',
      () =>
        new Promise((resolve) => {
          answerSlowly = resolve;
        }),
    );
    app.get('/stream', (_request, reply) => void reply.hijack().raw.write('first'));
  });
  const stream = (await fetch(`${listener.url}/stream`)).text().catch(() => 'cut');
  const slow = client.get('/slow');
  await expect.poll(() => answerSlowly).toBeDefined();
  const stopped = listener.stop();
  setTimeout(answerSlowly, 100, { done: true });
  expect((await slow).body).toEqual({ done: true });
  await stopped;
  expect(await stream).toBe('cut');
});
