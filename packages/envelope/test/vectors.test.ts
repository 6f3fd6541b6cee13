import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toHex } from '../src/bytes.ts';
import { bundleKeyId, DeviceEnd, SUITE_NAMES } from '../src/index.ts';
import { derived, frames, inputs, messages } from './support/worked-example.ts';

const prefixed = (prefix, values) =>
  Object.entries(values).map(([name, value]) => [prefix + name, toHex(value)]);
const vectors = new Map([
  ...prefixed('', { ...inputs, ...derived }),
  ...prefixed('message.', messages),
  ...prefixed('ascon.', frames('ascon-aead128')),
  ...prefixed('gcm.', frames('aes-128-gcm')),
]);

test('the file that the C tests read is up to date', async () => {
  const lines = [...vectors].map(([name, hex]) => `${name} = ${hex}\n`);
  const heading = '# Written by vectors.test.ts from support/worked-example.ts; refresh with vitest -u.\n';
  await expect(heading + lines.join('')).toMatchFileSnapshot('fixtures/vectors.txt');
});

test('the vectors in docs/protocol.md are true', () => {
  const page = readFileSync(new URL('../../../docs/protocol.md', import.meta.url), 'utf8');
  const section = page.slice(page.indexOf('## Test vectors')).replace(/\n +(?=[0-9a-f]+$)/gm, '');
  const stated = [...section.matchAll(/^([\w.]+) += ([0-9a-f]+)$/gm)];
  expect(stated.length).toBeGreaterThan(30);
  for (const [, name, hex] of stated) expect(hex, name).toBe(vectors.get(name));
  expect(bundleKeyId({ key: toHex(inputs.key), handle: toHex(inputs.handle) })).toBe(
    vectors.get('bundleKeyId'),
  );
});

function scriptedDevice(suite) {
  const draws = [inputs.boot, inputs.challenge, inputs.groupSalt, inputs.devicePrivate];
  const seen = { sent: [], stored: [], commands: [] };
  const identity = { handle: toHex(inputs.handle), suite, keys: [{ version: 1, bytes: inputs.key }] };
  const device = new DeviceEnd(identity, {
    monotonic: () => 1000,
    random: (length) => (draws[0]?.length === length ? draws.shift() : Buffer.alloc(length)),
    publish: (frame) => seen.sent.push(toHex(frame)),
    command: (command) => seen.commands.push(command) && { status: 200, payload: null },
    desired: () => ({}),
    storeKeys: (keys) => seen.stored.push(...keys.map(({ bytes }) => toHex(bytes))) > 0,
    groupsChanged: () => {},
  });
  const said = frames(suite);
  device.connected();
  device.receive(said.welcome);
  device.receive(said.desired);
  device.report({ climate: { temperature: 21.5 } });
  return { device, said, ...seen };
}

test.each(SUITE_NAMES)('the device end says exactly what the page says: %s', (suite) => {
  const { device, said, sent, stored, commands } = scriptedDevice(suite);
  for (const name of ['ack', 'command', 'groups']) device.receive(said[name]);
  const { frame } = device.groups.seal('weather', { temperature: 7 });
  device.receive(said.rotationOffer);

  const uplinks = ['hello', 'confirm', 'desiredResult', 'reading', 'reply', 'groupsResult', 'rotationAnswer'];
  expect(sent).toEqual(uplinks.map((name) => toHex(said[name])));
  expect(toHex(frame)).toBe(toHex(frames('ascon-aead128').group));
  expect(commands).toEqual([{ subject: 'led', feature: null, payload: { on: true } }]);
  expect(device).toMatchObject({ held: 0, refused: 0 });
  device.receive(said.rotationCommit);
  expect(stored).toEqual([toHex(derived.rotatedKey), toHex(inputs.key)]);
});

test.each(SUITE_NAMES)('the device end takes the hint: %s', (suite) => {
  const { device, said } = scriptedDevice(suite);
  expect(device.online).toBe(true);
  device.receive(said.hint);
  expect(device).toMatchObject({ online: false, refused: 0 });
});
