import { describe, expect, test } from 'vitest';
import { fromHex, toHex } from '../src/bytes.ts';
import { rotatedKey } from '../src/cipher/rotation.ts';
import { SUITE_NAMES } from '../src/index.ts';
import { Channel } from '../src/wire/channel.ts';
import { decodeDownlink } from '../src/wire/downlinks.ts';
import { DATA, DOWN, HELLO, UP, WELCOME } from '../src/wire/frames.ts';
import { openWelcome, readHello } from '../src/wire/handshake.ts';
import { decodeUplink } from '../src/wire/uplinks.ts';
import { connected } from './support/world.ts';

async function expectOneNewKey({ world, device, server, handle }) {
  await world.pass(180_000);
  const { key, pendingKey } = server.vault.get(handle);
  expect(key.version).toBeGreaterThan(1);
  expect(pendingKey).toBeUndefined();
  expect(device.keys.map(({ bytes }) => toHex(bytes))).toEqual([toHex(key.bytes)]);
  device.boot();
  device.report({ after: { rotation: true } });
  await world.pass(1000);
  expect(world.recordOf(device).twin.after).toEqual({ rotation: true });
  expect(world.alarms).toEqual([]);
}

// Offer, answer, commit, hello, welcome, confirm, then desired, groups and ack with the two results.
const MESSAGES = Array.from({ length: 11 }, (_, index) => index);

describe.each(SUITE_NAMES)('%s', (suite) => {
  test('an undisturbed rotation takes the messages that are dropped below', async () => {
    const setting = await connected({ suite });
    const before = setting.broker.recording.length;
    setting.server.rotate(setting.handle);
    await setting.world.pass(1000);
    expect(setting.broker.recording.length - before).toBe(MESSAGES.length);
    await expectOneNewKey(setting);
  });

  describe.each([
    ['alone', () => {}],
    ['and the device reboots', ({ device }) => device.boot()],
    ['and the server restarts', ({ server }) => server.start()],
  ])('a message is dropped %s', (_name, mishap) => {
    test.each(MESSAGES)('number %i', async (victim) => {
      const setting = await connected({ suite });
      const { world, broker } = setting;
      let index = 0;
      broker.route = (packet) =>
        index++ === victim ? world.time.after(5, () => void mishap(setting)) : broker.send(packet, 10);
      setting.server.rotate(setting.handle);
      await expectOneNewKey(setting);
    });
  });
});

test.each([
  'before storePendingKey',
  'after storePendingKey',
  'before storing 2',
  'after storing 2',
  'before promote',
  'after promote',
  'before storing 1',
  'after storing 1',
])('power fails %s, at one end and at both', async (step) => {
  for (const both of [false, true]) {
    const setting = await connected();
    const { world, device, server } = setting;
    let cuts = 0;
    const cutAt = (isServer) => (name) => {
      if (name !== step || cuts++ > 0) return;
      if (both || isServer) server.crash();
      if (both || !isServer) device.cutPower();
      world.time.after(500, () => {
        if (!server.end) server.start();
        if (!device.end) device.boot();
      });
    };
    server.onWrite = cutAt(true);
    device.onWrite = cutAt(false);
    server.rotate(setting.handle);
    await expectOneNewKey(setting);
    expect(cuts).toBeGreaterThan(0);
  }
});

test('a device that holds two keys finds a server whose keys were restored', async () => {
  const { world, device, server, handle } = await connected();
  const backup = server.vault.get(handle);
  device.onWrite = (name) => name === 'after storing 2' && server.crash();
  server.rotate(handle);
  await world.pass(1000);
  server.vault.set(handle, backup);
  server.start();
  await world.pass(60_000);
  expect(device.end.online).toBe(true);
});

test('a bundle from before a rotation is outdated, with both versions and the remedy', async () => {
  const { world, device, server, handle } = await connected();
  const { keys } = device;
  server.rotate(handle);
  await world.pass(61_000);
  device.keys = keys;
  device.boot();
  await world.pass(1000);
  expect(world.alarms).toMatchObject([
    {
      kind: 'outdated-key',
      detail: expect.stringMatching(/version 1.*version 2.*Download the current bundle/),
    },
  ]);
});

test('that bundle is outdated at its first hello, while a hello from before the rotation is ordinary', async () => {
  const { world, device, server, broker, handle } = await connected();
  const { keys } = device;
  server.rotate(handle);
  await world.pass(1000);
  world.deliver(broker.recording.find(({ frame }) => frame[0] === HELLO));
  device.keys = keys;
  device.boot();
  await world.pass(100);
  expect(world.kinds).toEqual(['stale-session', 'outdated-key']);
});

test('a hello from before a rotation is ordinary just after a restart too, and not for long', async () => {
  const { world, server, broker, handle } = await connected();
  const hello = broker.recording.find(({ frame }) => frame[0] === HELLO);
  server.rotate(handle);
  await world.pass(1000);
  server.start();
  world.deliver(hello);
  await world.pass(10_000);
  world.deliver(hello);
  expect(world.kinds).toEqual(['stale-session', 'outdated-key']);
});

/** Every message that the keys open in a recording. */
function eavesdrop(recording, address, keys) {
  const challenges = recording
    .filter(({ frame }) => frame[0] === HELLO)
    .map(({ frame }) => readHello(frame).challenge);
  const sessions = recording
    .filter(({ frame }) => frame[0] === WELCOME)
    .flatMap(({ frame }) =>
      keys.flatMap((key) =>
        challenges.flatMap((challenge) => openWelcome(address, key.bytes, challenge, frame) ?? []),
      ),
    );
  return recording
    .filter(({ frame }) => frame[0] === DATA)
    .flatMap(({ way, frame }) =>
      sessions.flatMap(({ secrets }) => {
        const plaintext = new Channel(address, way === 'up' ? DOWN : UP, secrets).open(frame);
        return plaintext ? (way === 'up' ? decodeUplink : decodeDownlink)(plaintext) : [];
      }),
    );
}

test('a listener with the old bundle and a full recording reads nothing after the rotation', async () => {
  const { world, device, server, broker, handle } = await connected();
  const [oldKey] = device.keys;
  device.report({ secret: { when: 'before' } });
  server.rotate(handle);
  await world.pass(1000);
  device.report({ secret: { when: 'after' } });
  await world.pass(1000);
  const readings = (keys) =>
    eavesdrop(broker.recording, device, keys).flatMap(({ patch }) => patch?.secret.when ?? []);

  // It reads the whole exchange, and can try everything in it in place of the shared secret.
  const heard = eavesdrop(broker.recording, device, [oldKey]);
  const { serverPublic } = heard.find(({ type }) => type === 'rotation-offer');
  const { devicePublic } = heard.find(({ type }) => type === 'rotation-answer');
  const guesses = [fromHex(''), Buffer.alloc(32), serverPublic, devicePublic].map((shared) =>
    rotatedKey(oldKey, { handle, version: 2, serverPublic, devicePublic, shared }),
  );
  expect(readings([oldKey, ...guesses])).toEqual(['before']);
  expect(readings([oldKey, ...device.keys])).toEqual(['before', 'after']);
});
