import { describe, expect, test } from 'vitest';
import { SUITE_NAMES } from '../src/index.ts';
import { EPOCH } from './support/model-server.ts';
import { World } from './support/world.ts';

const groupId = 'e0e1e2e3e4e5e6e7';
const HOUR = 3_600_000;

async function group(suite = 'ascon-aead128', stationOptions = {}, life = HOUR) {
  const world = new World();
  const [station, display, other] = [world.addDevice(stationOptions), world.addDevice(), world.addDevice()];
  let epoch = 0;
  const deal = async (members) => {
    const expires = EPOCH + world.time.now + life;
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

describe.each([1.01, 0.99, 1.1, 0.9])('a member whose clock runs at %f times the rate', (clockRate) => {
  const drifting = () => group('ascon-aead128', { clockRate, drift: 100_000 }, 48 * HOUR);

  test('keeps the time from its acks, without a new session', async () => {
    const { world, display, publish } = await drifting();
    await world.pass(4 * HOUR);
    const { sentAt } = display.end.groups.open(groupId, publish(1));
    expect(Math.abs(sentAt - EPOCH - world.time.now)).toBeLessThan(8000);
    expect(world.server.opened).toBe(3);
  });

  test('is heard, and hears, after hours without the server', async () => {
    const { world, station, display, publish, read } = await drifting();
    world.server.crash();
    await world.pass(4 * HOUR);
    expect(read(display, publish(1))).toBe(1);
    expect(read(station, display.end.groups.seal('weather', { temperature: 2 }).frame)).toBe(2);
  });
});

test('an ack that the broker held does not set the clock back', async () => {
  const { world, display, publish, read } = await group();
  const { broker } = world;
  const old = publish(1);
  broker.route = (packet) =>
    packet.way === 'up'
      ? broker.send(packet)
      : packet.message?.type === 'ack' && broker.send(packet, 600_000);
  display.drive((end) => end.flush());
  await world.pass(601_000);
  expect(display.end.online).toBe(true);
  expect(read(display, old)).toBeUndefined();
});

describe.each([true, false])('a member that was away (sleeps: %s)', (sleeps) => {
  test('never publishes under the seed of a member that left meanwhile', async () => {
    const { world, station, display, other, deal, publish, read } = await group('ascon-aead128', { sleeps });
    const { broker } = world;
    station.sleep();
    other.sleep();
    await deal([station, display]);
    await world.pass(600_000);
    let drops = 2;
    broker.route = (packet) => (packet.message?.type === 'groups' && drops-- > 0) || broker.send(packet, 10);
    station.wake();
    await world.pass(30_000, () => publish(0) !== undefined);
    const frame = publish(1);
    expect([read(display, frame), read(other, frame)]).toEqual([1, undefined]);
  });

  test('publishes at the first ack when nothing has changed, and after 9 s without one', async () => {
    const { world, station, publish } = await group('ascon-aead128', { sleeps });
    for (const wait of [100, 9000]) {
      station.sleep();
      station.wake();
      expect(publish(1)).toBeUndefined();
      await world.pass(wait);
      expect(publish(1)).toBeDefined();
      world.server.crash();
    }
  });
});
