import { expect, onTestFinished, test } from 'vitest';
import { startWithAliceAndBob } from '../streams/cast.ts';
import { openSocket } from '../streams/readers.ts';

const { server, alice, bob } = await startWithAliceAndBob();
const EVENTS = '/api/2/cloudevents';
const THING = '/api/2/things/plant:pump';
const ATTRIBUTES = { specversion: '1.0', id: 'e1', source: '/plant/7', type: 'plant.reading' };

const frame = (action: string, path: string, value?: unknown) => ({
  topic: `plant/pump/things/twin/commands/${action}`,
  path,
  value,
});
const hall = (value) => frame('modify', '/attributes/hall', value);

function binary(data, attributes = {}, headers = {}, user = alice) {
  const given = Object.entries({ ...ATTRIBUTES, ...attributes }).filter(([, value]) => value !== undefined);
  return user.post(EVENTS, data, {
    ...Object.fromEntries(given.map(([name, value]) => [`ce-${name}`, value])),
    ...headers,
  });
}

function structured(data, attributes = {}) {
  const headers = { 'content-type': 'application/cloudevents+json; charset=utf-8' };
  return alice.post(EVENTS, { ...ATTRIBUTES, ...attributes, data }, headers);
}

test('commands in either mode are stored before the 202', async () => {
  expect(await binary(frame('create', '/', {}), { dataschema: 'ditto:thing' })).toMatchObject({
    status: 202,
    text: '',
  });
  const encoded = Buffer.from(JSON.stringify(hall(3))).toString('base64');
  for (const [value, send] of [
    [1, () => binary(hall(1), { specversion: '0.3' })],
    [2n ** 60n, () => structured(hall(2n ** 60n))],
    [3, () => structured(undefined, { data_base64: encoded, datacontenttype: 'application/json' })],
  ]) {
    expect((await send()).status).toBe(202);
    expect((await alice.get(`${THING}/attributes/hall`)).body).toBe(value);
  }
});

test.each([
  [400, 'cloudevent.unparsable', () => binary(hall(9), { id: undefined })],
  [400, 'cloudevent.unparsable', () => structured(hall(9), { specversion: '9.9' })],
  [400, 'cloudevent.unparsable', () => structured(hall(9), { data_base64: 'e30=' })],
  [400, 'cloudevent.dataschema.unsupported', () => structured(hall(9), { dataschema: 'urn:other' })],
  [400, 'cloudevent.payload.missing', () => binary(undefined)],
  [400, 'cloudevent.payload.missing', () => structured(undefined)],
  [415, 'mediatype.unsupported', () => binary(hall(9), {}, { 'content-type': 'text/plain' })],
  [
    415,
    'mediatype.unsupported',
    () => binary([], {}, { 'content-type': 'application/cloudevents-batch+json' }),
  ],
  [400, 'json.invalid', () => structured('text')],
  [400, 'command.headers.invalid', () => binary(frame('retrieve', '/'))],
  [400, 'command.headers.invalid', () => binary({ topic: '_/_/things/twin/search/subscribe', path: '/' })],
  [412, 'things:condition.failed', () => binary(hall(9), {}, { condition: 'eq(attributes/hall,0)' })],
  [403, 'things:attribute.notmodifiable', () => binary(hall(9), {}, {}, bob)],
  [
    408,
    'acknowledgement:request.timeout',
    () => binary(frame('modify', '/attributes/b', 1), {}, { 'requested-acks': 'nobody', timeout: '10ms' }),
  ],
])('%i %s', async (status, error, send) => {
  await alice.put(THING, { attributes: { hall: 1 } });
  expect(await send()).toMatchObject({ status, body: { error } });
  expect((await alice.get(`${THING}/attributes/hall`)).body).toBe(1);
});

test("a message gets its receiver's refusal", async () => {
  await alice.put(THING, {});
  const socket = await openSocket(server.url, alice.headers);
  onTestFinished(socket.close);
  await socket.ask('START-SEND-MESSAGES');
  const sent = structured({ topic: 'plant/pump/things/live/messages/flush', path: '/inbox/messages/flush' });
  socket.send({ ...(await socket.next()), status: 409, value: 'busy' });
  expect(await sent).toMatchObject({ status: 409, body: 'busy' });
});
