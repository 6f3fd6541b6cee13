import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEvents, openSocket } from '../../apps/twin-server/test/streams/readers.ts';
import { startServerProcess } from '../support/server.ts';

// Exchanges recorded with Eclipse Ditto 3.9.6, over server-sent events and /ws/2.
const recordings = JSON.parse(readFileSync(new URL('fixtures/streams.json', import.meta.url), 'utf8'));

/** Ditto hands these request headers on to listeners, and we do not. */
const NOT_PASSED_ON = ['host', 'x-ditto-pre-authenticated'];

let server;
const users = {};

beforeAll(async () => {
  server = await startServerProcess();
  for (const name of ['alice', 'bob', 'carol']) users[name] = await server.addUser(name);
});
afterAll(() => server.stop());

function stepsOf({ namespace, transcript }) {
  const filled = JSON.stringify(transcript)
    .replaceAll('{{ns}}', namespace)
    .replace(/\{\{(\w+)\}\}/g, 'local:$1');
  return JSON.parse(filled, (key, value) => {
    if (NOT_PASSED_ON.includes(key)) return undefined;
    if (typeof value !== 'string' || !value.includes('<any>')) return value;
    return expect.stringMatching(new RegExp(`^${value.replace('<any>', '.+')}$`));
  });
}

/** The recordings keep only the code of an error. Where Ditto loses the correlation id, we keep it. */
function asRecorded(frame) {
  if (!frame?.topic?.endsWith('/errors')) return frame;
  const { status, error, message } = frame.value;
  expect(message).toEqual(expect.any(String));
  if (error === 'protocoladapter:unknown.path') delete frame.headers['correlation-id'];
  return { ...frame, value: { status, error } };
}

async function call({ as, method, path, body, headers, answer }) {
  const response = await users[as].call(method, path, body, headers);
  expect(response.status, `${method} ${path}: ${response.text}`).toBe(answer.status);
  if ('body' in answer) expect(response.body).toEqual(answer.body);
}

test('there are 21 recordings', () => expect(recordings).toHaveLength(21));

test.concurrent.each(recordings)('$name', async (recording) => {
  let reader;
  const waitingForReplies = [];
  for (const step of stepsOf(recording)) {
    const [[kind, given]] = Object.entries(step);
    switch (kind) {
      case 'http':
        if ('body' in given.answer) waitingForReplies.push(call(given));
        else await call(given);
        break;
      case 'sseOpen':
        reader = await openEvents(server.url + given.path, users[given.as].headers);
        expect(reader.response.statusCode).toBe(given.status);
        expect(reader.response.headers['content-type']).toBe(given.contentType);
        break;
      case 'sseEvent':
        expect(await reader.next()).toEqual(given);
        break;
      case 'sseEnd':
        expect(await reader.next()).toBeUndefined();
        break;
      case 'wsOpen':
        reader = await openSocket(server.url, users[given.as].headers);
        break;
      case 'wsSend':
        reader.send(given);
        break;
      case 'wsReceive':
        expect(asRecorded(await reader.next())).toEqual(given);
        break;
      default:
        throw new Error(`Unknown step ${kind}`);
    }
  }
  await Promise.all(waitingForReplies);
  expect(await reader.rest()).toEqual([]);
  reader.close();
});
