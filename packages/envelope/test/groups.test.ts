import { expect, test } from 'vitest';
import { SUITE_NAMES } from '../src/index.ts';
import { EPOCH } from './support/model-server.ts';
import { World } from './support/world.ts';

const groupId = 'e0e1e2e3e4e5e6e7';
const HOUR = 3_600_000;

async function group(suite = 'ascon-aead128') {
  const world = new World();
  const [station, display, other] = [world.addDevice(), world.addDevice(), world.addDevice()];
  let epoch = 0;
  const deal = async (members) => {
    const expires = EPOCH + world.time.now + HOUR;
    const membership = {
      groupId,
      name: 'weather',
      epoch: ++epoch,
      seed: world.time.random(16),
      expires,
      suite,
    };
    for (const device of world.devices) {
      world.server.groups.set(device.handle, members.includes(device) ? [membership] : []);
      world.server.end.groupsChanged(device.handle);
    }
    await world.pass(1000);
  };
  await deal(world.devices);
  const publish = (temperature) => station.end.groups.seal('weather', { temperature })?.frame;
  const read = (device, frame) => device.end.groups.open(groupId, frame)?.state.temperature;
  return { world, station, display, other, deal, publish, read };
}

test.each(SUITE_NAMES)(
  '%s: one frame reaches every other member, also with the server down',
  async (suite) => {
    const { world, station, display, other, publish, read } = await group(suite);
    world.server.crash();
    await world.pass(HOUR / 2);
    const frame = publish(7);
    expect([station, other].map((device) => read(device, frame))).toEqual([undefined, 7]);
    expect(display.end.groups.open(groupId, frame)).toMatchObject({
      group: 'weather',
      sender: station.handle,
    });
  },
);

test('a member that left reads nothing new, even if the broker kept the news from it', async () => {
  const { world, station, display, other, deal, publish, read } = await group();
  other.sleep();
  await deal([station, display]);
  const frame = publish(8);
  expect(read(display, frame)).toBe(8);
  expect(read(other, frame)).toBeUndefined();
  const relabelled = Buffer.from(frame);
  relabelled.writeUInt32BE(1, 1);
  expect(read(other, relabelled)).toBeUndefined();
  expect(read(display, other.end.groups.seal('weather', { temperature: 99 }).frame)).toBeUndefined();
  other.wake();
  await world.pass(1000);
  expect(other.end.groups.memberships).toEqual([]);
});

test('altered, repeated, overtaken and stale frames are refused', async () => {
  const { world, display, publish, read } = await group();
  const [first, second, third] = [publish(1), publish(2), publish(3)];
  for (let at = 0; at < second.length; at++) {
    expect(
      read(
        display,
        second.map((byte, index) => (index === at ? byte ^ 1 : byte)),
      ),
    ).toBeUndefined();
  }
  expect([second, second, first].map((frame) => read(display, frame))).toEqual([2, undefined, undefined]);
  await world.pass(62_000);
  expect(read(display, third)).toBeUndefined();
});

test('a new session does not reopen the door to a replay', async () => {
  const { world, display, publish, read } = await group();
  const frame = publish(1);
  expect(read(display, frame)).toBe(1);
  display.drive((end) => end.clockJumped());
  await world.pass(1000);
  expect(world.server.opened).toBe(4);
  expect(read(display, frame)).toBeUndefined();
});

test('a sender that was forgotten to make room cannot be replayed', async () => {
  const { world, station, display, publish, read } = await group();
  const oldest = publish(0);
  expect(read(display, oldest)).toBe(0);
  for (let boots = 1; boots <= 256; boots++) {
    station.boot();
    await world.pass(60);
    expect(read(display, publish(boots))).toBe(boots);
  }
  expect(read(display, oldest)).toBeUndefined();
});

test('a seed expires', async () => {
  const { world, display, publish, read } = await group();
  world.server.crash();
  await world.pass(HOUR - 2000);
  const frame = publish(1);
  await world.pass(2000);
  expect(read(display, frame)).toBeUndefined();
  expect(publish(2)).toBeUndefined();
});
