import { encode } from 'fast-png';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestServer, type TestServer } from '../support/server.ts';

const PNG = encode({ width: 1, height: 1, channels: 1, data: new Uint8Array(1) });

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

test.each([
  ['snoozes', 50, { forSeconds: 60 }, {}],
  ['board-pictures', 100, PNG, { 'content-type': 'image/png' }],
])('%s that are asked for together keep to the quota', async (kind, share, body, headers) => {
  const user = await server.addUser(kind, 'operator');
  const add = () => user.post(`/api/fleet/${kind}`, body, headers);
  await add();
  const answers = await Promise.all(Array.from({ length: share + 20 }, add));
  const count = (status: number) => answers.filter((answer) => answer.status === status).length;
  expect([count(201), count(409)]).toEqual([share - 1, 21]);
});
