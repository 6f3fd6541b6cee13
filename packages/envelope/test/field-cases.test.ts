import { afterEach, describe, expect, test, vi } from 'vitest';
import { Outbox } from '../src/device/outbox.ts';
import { MAX_FRAME_BYTES, partitionOf, SUITE_NAMES } from '../src/index.ts';
import { Channel } from '../src/wire/channel.ts';
import { CONFIRM, HELLO, LAST_COUNTER } from '../src/wire/frames.ts';
import { CheckedWorld } from './support/checked-world.ts';
import { EPOCH } from './support/model-server.ts';
import { connected, World } from './support/world.ts';

const climate = (temperature) => ({ climate: { temperature } });
const temperatures = (record) => record.history.map(({ patch }) => patch.climate.temperature);

afterEach(() => vi.restoreAllMocks());

describe('sessions', () => {
  test('a device erased and loaded with the same bundle 100 times connects each time, with new keys', async () => {
    const world = new CheckedWorld();
    const stopWatching = world.watchNonces();
    const device = world.addDevice();
    for (let round = 1; round <= 100; round++) {
      await world.pass(200);
      expect(world.server.opened).toBe(round);
      device.flash();
      device.boot();
    }
    stopWatching();
    expect(world.violations).toEqual([]);
    expect(world.alarms).toEqual([]);
  });

  test('the first frames, sent again a minute later, change nothing and are all replays', async () => {
    const { world, device, server, broker } = await connected({ heartbeat: 600_000 });
    device.report(climate(1));
    await world.pass(60_000);
    const { effects } = server;
    const uplinks = broker.recording.filter(({ way }) => way === 'up');
    for (const packet of uplinks) world.deliver(packet);
    expect(server.effects).toBe(effects);
    expect(world.kinds).toEqual(uplinks.map(() => 'replay'));
  });

  test.each(['up', 'down'])('an %slink counter two short of its end gives a new session', async (way) => {
    const seal = vi.spyOn(Channel.prototype, 'seal');
    const { world, device, server } = await connected({ ackEvery: 1 });
    const [deviceChannel, serverChannel] = new Set(seal.mock.contexts);
    (way === 'up' ? deviceChannel : serverChannel).counter = LAST_COUNTER - 2;
    for (const value of [1, 2, 3, 4, 5]) device.report(climate(value));
    await world.pass(10_000);
    expect(server.opened).toBe(2);
    expect(temperatures(world.recordOf(device))).toEqual([1, 2, 3, 4, 5]);
    expect(device.end.held).toBe(0);
    expect(world.alarms).toEqual([]);
  });

  test('a boot that runs out of sequences draws another', async () => {
    const nextToSend = vi.spyOn(Outbox.prototype, 'nextToSend');
    const { world, device } = await connected();
    nextToSend.mock.contexts[0].nextSequence = 0xffffff00 - 1;
    device.report(climate(1));
    expect(device.end.full).toBe(true);
    await world.pass(1000);
    device.report(climate(2));
    await world.pass(1000);
    expect(world.recordOf(device).ledger.map(({ next }) => next)).toEqual([1, 0xffffff00]);
  });

  test.each(SUITE_NAMES)(
    '%s: no frame survives a flipped byte, another topic or a reflection',
    async (suite) => {
      const world = new World();
      const key = world.time.random(16);
      const [device, other] = [world.addDevice({ suite, key }), world.addDevice({ suite, key })];
      const { broker, server } = world;
      const tried = new Set();
      // The spoiled copies arrive first, so that they are not refused merely as repeats.
      broker.route = (packet) => {
        if (packet.handle !== device.handle || packet.frame[0] === 0x14) return;
        world.time.after(1, () => {
          const state = () => [
            server.effects,
            device.ran.length,
            device.applied.length,
            other.applied.length,
          ];
          const before = state();
          for (let at = 0; at < packet.frame.length; at++) {
            const frame = Buffer.from(packet.frame);
            frame[at] ^= 0xff;
            expect(world.deliver({ ...packet, frame })).toBeUndefined();
          }
          world.deliver({ ...packet, handle: other.handle });
          world.deliver({ ...packet, way: packet.way === 'up' ? 'down' : 'up' });
          expect(state()).toEqual(before);
          tried.add(`${packet.way} ${packet.frame[0].toString(16)}`);
          world.deliver(packet);
        });
      };
      device.boot();
      device.report(climate(1));
      server.command(device.handle, 'led', 5000);
      await world.pass(1000);
      expect([...tried].sort()).toEqual(['down 12', 'down 15', 'up 11', 'up 13', 'up 15']);
      expect(temperatures(world.recordOf(device))).toEqual([1]);
      expect(device.ran).toHaveLength(1);
    },
  );

  test('two devices from one bundle are a clone, and a reboot loop is not', async () => {
    const { world, device, handle } = await connected();
    for (let boots = 0; boots < 20; boots++) {
      device.boot();
      await world.pass(world.time.below(100));
    }
    await world.pass(1000);
    expect(world.alarms).toEqual([]);
    world.addDevice({ handle });
    await world.pass(1000);
    device.report(climate(7));
    await world.pass(5000);
    expect(world.alarms.map(({ kind }) => kind)).toEqual(['clone']);
    expect(world.recordOf(device).twin).toEqual(climate(7));
  });

  test('after a restart, an old confirm is stale and an altered new one is forged', async () => {
    const { world, device, server, broker } = await connected();
    const confirms = () => broker.recording.filter(({ frame }) => frame[0] === CONFIRM);
    server.start();
    world.deliver(confirms()[0]);
    broker.route = (packet) => packet.frame[0] === CONFIRM || broker.send(packet);
    device.boot();
    await world.pass(100);
    const frame = Buffer.from(confirms()[1].frame);
    frame[frame.length - 1] ^= 1;
    world.deliver({ ...confirms()[1], frame });
    expect(world.kinds).toEqual(['stale-session', 'auth-failure']);
  });

  test('a confirm held for over a minute, or across a handover, opens nothing', async () => {
    for (const delay of [
      (world) => world.pass(61_000),
      (world, at) => world.server.end.resetPartitions(new Set([at])),
    ]) {
      const world = new World();
      world.broker.route = (packet) => packet.frame[0] === CONFIRM || world.broker.send(packet);
      const device = world.addDevice();
      await world.pass(100);
      device.cutPower();
      await delay(world, partitionOf(device.handle));
      world.deliver(world.broker.recording.find(({ frame }) => frame[0] === CONFIRM));
      expect(world.server.opened).toBe(0);
      expect(world.kinds).toEqual(['stale-session']);
    }
  });

  test('revoking ends the session at once, and its command with it', async () => {
    const { world, device, server, broker, handle } = await connected();
    broker.route = (packet) => packet.way === 'up' && broker.send(packet);
    const command = server.command(handle, 'led', 5000);
    await world.pass(100);
    server.change(handle, { revoked: true });
    server.end.refresh(handle);
    device.report(climate(1));
    await world.pass(100);
    expect(command.outcomes).toEqual([{ state: 'unknown' }]);
    expect(world.kinds).toEqual(['revoked']);
    expect(server.end.sessionCount).toBe(0);
  });

  test('junk is named, and harms nothing', async () => {
    const { world, device, server, handle } = await connected();
    const junk = [
      Buffer.alloc(0),
      Buffer.from('{"hello":1}'),
      Buffer.of(HELLO),
      Buffer.alloc(MAX_FRAME_BYTES + 1, 0x15),
    ];
    for (const frame of junk) for (const way of ['up', 'down']) world.deliver({ handle, way, frame });
    server.end.receive('0000000000000000', Buffer.alloc(46, HELLO));
    expect(world.kinds).toEqual([...junk.map(() => 'malformed'), 'unknown-device']);
    await world.pass(61_000);
    expect(world.recordOf(device).status.refused).toBeGreaterThanOrEqual(junk.length);
    expect(server.opened).toBe(1);
  });
});

describe('readings', () => {
  test('one frame delivered six times, a second apart, is one reading and five duplicates', async () => {
    const { world, device, broker } = await connected();
    broker.route = (packet) => {
      for (let copy = 0; copy < (packet.way === 'up' ? 6 : 1); copy++) broker.send(packet, copy * 1000);
    };
    device.report(climate(1));
    await world.pass(7000);
    expect(temperatures(world.recordOf(device))).toEqual([1]);
    expect(world.kinds).toEqual(Array(5).fill('duplicate'));
  });

  test('the first frame of a burst that arrives behind all the others raises no alarm', async () => {
    const { world, device, broker } = await connected();
    await world.pass(15_000);
    let sent = 0;
    broker.route = (packet) => broker.send(packet, sent++ === 0 ? 900 : 10);
    for (let count = 0; count < 40; count++) device.report(climate(count));
    await world.pass(30_000);
    expect(temperatures(world.recordOf(device))).toHaveLength(40);
    expect(world.kinds).toEqual(['duplicate']);
  });

  test('a status that a reading has overtaken still counts', async () => {
    const { world, device, broker } = await connected({ heartbeat: 20_000 });
    const held = [];
    broker.route = (packet) => held.push(packet);
    await world.pass(60_000, () => held.length > 0);
    broker.route = (packet) => broker.send(packet, 10);
    device.report(climate(1));
    await world.pass(100);
    expect(world.recordOf(device).status).toBeUndefined();
    world.deliver(held[0]);
    expect(world.recordOf(device).status).toMatchObject({ heartbeat: 20_000 });
  });

  test('an old frame is a duplicate just after the broker reconnects', async () => {
    const { world, server, broker } = await connected();
    const confirm = broker.recording.find(({ frame }) => frame[0] === CONFIRM);
    await world.pass(30_000);
    server.end.brokerReconnected();
    world.deliver(confirm);
    await world.pass(11_000);
    world.deliver(confirm);
    expect(world.kinds).toEqual(['duplicate', 'replay']);
  });

  test.each([0, 2 ** 32 - 1500])('a clock that starts at %i makes no difference', async (clockStart) => {
    const { world, device, server, handle } = await connected({ clockStart });
    const command = server.command(handle, 'led', 2000);
    device.sleep();
    device.report(climate(1));
    await world.pass(900);
    device.wake();
    await world.pass(1000);
    expect(world.recordOf(device).history[0].takenAt - EPOCH).toBeCloseTo(1010, -1);
    expect(command.outcomes[0].state).toBe('replied');
  });

  test('a reading that the broker held enters history at its own time, under the newer value', async () => {
    const { world, device, broker } = await connected();
    const { route } = broker;
    broker.route = (packet) => broker.send(packet, 2500);
    device.report({ climate: { temperature: 1, humidity: 40 } });
    broker.route = route;
    await world.pass(1000);
    device.report(climate(2));
    await world.pass(2000);
    const { twin, history } = world.recordOf(device);
    expect(twin).toEqual({ climate: { temperature: 2, humidity: 40 } });
    expect(history.map(({ takenAt }) => Math.round((takenAt - EPOCH) / 100))).toEqual([20, 10]);
  });

  test('history keeps the order of readings while the estimate of the clock improves', async () => {
    const world = new World();
    const { broker } = world;
    broker.route = (packet) => broker.send(packet, 300);
    const device = world.addDevice();
    await world.pass(3000);
    device.report(climate(1));
    broker.route = () => {};
    device.report(climate(2));
    broker.route = (packet) => broker.send(packet, 1);
    await world.pass(10_000);
    const [first, second] = world.recordOf(device).history;
    expect(second.takenAt).toBeGreaterThanOrEqual(first.takenAt);
  });

  test('NaN reaches the server as a fault, beside the good value', async () => {
    const { world, device } = await connected();
    device.report({ climate: { temperature: Number.NaN, humidity: 41, dew: Number.POSITIVE_INFINITY } });
    await world.pass(1000);
    const patch = { climate: { temperature: Number.NaN, humidity: 41, dew: Number.NaN } };
    expect(world.recordOf(device).history).toMatchObject([{ patch, hasFaults: true }]);
  });

  test('the largest reading is stored, and one byte more is refused on the device', async () => {
    const { world, device } = await connected({ clockStart: 2 ** 50 });
    const ofSize = (bytes) => ({ f: { p: 'x'.repeat(bytes - 9) } });
    device.report(ofSize(4000));
    expect(() => device.report(ofSize(4001))).toThrow('The reading takes 4001 bytes, and the limit is 4000.');
    await world.pass(1000);
    expect(world.recordOf(device).twin).toEqual(ofSize(4000));
  });

  test('an overflow is counted as lost, and stalls nothing', async () => {
    const { world, device } = await connected({ queueLimit: 3 });
    device.sleep();
    for (let value = 1; value <= 10; value++) device.report(climate(value));
    device.wake();
    await world.pass(1000);
    expect(temperatures(world.recordOf(device))).toEqual([8, 9, 10]);
    expect(world.recordOf(device).lost).toBe(7);
  });

  test('a backlog goes out 256 at a time, and survives a broker that drops a fifth', async () => {
    const { world, device, broker } = await connected({ queueLimit: 2000 });
    broker.route = (packet) => world.time.chance() > 0.2 && broker.send(packet, 10);
    const before = broker.recording.length;
    for (let value = 0; value < 2000; value++) device.report(climate(value));
    expect(broker.recording.length - before).toBe(256);
    await world.pass(600_000, () => device.end.held === 0);
    expect(world.recordOf(device)).toMatchObject({ twin: climate(1999), lost: 0, history: { length: 2000 } });
  });

  test('twin data put back from a copy: the device recovers, and no command runs twice', async () => {
    const { world, device, server, broker, handle } = await connected();
    const copy = structuredClone(server.data);
    for (let value = 0; value < 50; value++) device.report(climate(value));
    for (let count = 0; count < 5; count++) server.command(handle, `command ${count}`, 60_000);
    await world.pass(10_000);
    server.data = copy;
    server.start();
    for (const packet of [...broker.recording]) broker.send(packet);
    device.report(climate(50));
    await world.pass(10_000);
    expect(world.recordOf(device).twin).toEqual(climate(50));
    expect(device.ran).toHaveLength(5);
  });
});

describe('commands', () => {
  test('a retained reboot runs once', async () => {
    const { world, device, server, broker, handle } = await connected();
    server.command(handle, 'reboot', 30_000);
    await world.pass(100);
    const retained = broker.recording.find(({ message }) => message?.type === 'command');
    device.boot();
    for (const delay of [0, 25, 1000]) broker.send(retained, delay);
    await world.pass(2000);
    expect(device.ran).toHaveLength(1);
  });

  test('a 30-second command held for ten minutes does not run', async () => {
    const { world, device, server, broker, handle } = await connected({ heartbeat: 3_600_000 });
    broker.route = (packet) => broker.send(packet, packet.message?.type === 'command' ? 600_000 : 10);
    const command = server.command(handle, 'open', 30_000);
    await world.pass(700_000);
    expect(device.ran).toEqual([]);
    expect(command.outcomes).toEqual([{ state: 'unknown' }, { state: 'not-run', reason: 'expired' }]);
  });

  test('a command that the broker discards is never done, and does not block the next', async () => {
    const { world, server, broker, handle } = await connected();
    broker.route = (packet) => packet.message?.command?.subject === 'first' || broker.send(packet);
    const commands = [server.command(handle, 'first', 2000), server.command(handle, 'second', 30_000)];
    await world.pass(10_000);
    expect(commands.map(({ outcomes }) => outcomes.map(({ state }) => state))).toEqual([
      ['unknown'],
      ['replied'],
    ]);
  });

  test('a command too large for the inbox is not sent', async () => {
    const { world, server, handle } = await connected();
    const command = server.command(handle, 'show', 2000, 'x'.repeat(5000));
    await world.pass(100);
    expect(command.outcomes).toEqual([{ state: 'not-run', reason: 'too-large' }]);
  });

  test('a sleeper gets its command when it next listens, and is then told to sleep', async () => {
    const { world, device, server, broker, handle } = await connected({ sleeps: true });
    device.sleep();
    const command = server.command(handle, 'water', 3_600_000);
    await world.pass(600_000);
    expect(command.isWaiting).toBe(true);
    device.wake();
    await world.pass(500);
    expect(command.outcomes[0].state).toBe('replied');
    const acks = broker.recording.filter(({ message }) => message?.type === 'ack');
    expect(acks.slice(-2).map(({ message }) => message.more)).toEqual([true, false]);
  });
});

describe('desired properties and declarations', () => {
  test('10, 20, 30 while the device sleeps, and a restart: only 30 applies', async () => {
    const { world, device, server, handle } = await connected({ sleeps: true });
    device.sleep();
    for (const interval of [10, 20, 30]) {
      server.desire(handle, { config: { interval } });
      await world.pass(5000);
    }
    server.start();
    device.wake();
    await world.pass(5000);
    expect(device.applied).toEqual([{}, { config: { interval: 30 } }]);
  });

  test('a refusal shows, and retries stop', async () => {
    const { world, device, server, handle } = await connected();
    device.refusals = { config: { interval: 'Too short.' } };
    server.desire(handle, { config: { interval: 0 } });
    await world.pass(300_000);
    expect(world.recordOf(device).refusals).toEqual(device.refusals);
    expect(device.applied).toHaveLength(2);
  });

  test('what does not fit the inbox shows as refused', async () => {
    const { world, device, server, handle } = await connected();
    server.desire(handle, { sign: { text: 'x'.repeat(5000) } });
    expect(world.recordOf(device).refusals.sign.text).toMatch(/too large/);
  });

  test('a device that is gone is asked ten times, and then left alone', async () => {
    const { world, device, server, broker, handle } = await connected();
    device.cutPower();
    const before = broker.recording.length;
    server.desire(handle, { config: { interval: 5 } });
    await world.pass(3_600_000);
    expect(broker.recording.length - before).toBe(10);
  });

  test('declarations are fetched once, and again when they change', async () => {
    const declarations = [
      { feature: 'climate', property: 'temperature', unit: '°C', max: 80.5 },
      { command: 'led' },
    ];
    const { world, device, broker } = await connected({ declarations });
    expect(world.recordOf(device).declarations).toEqual(declarations);
    for (const next of [declarations, declarations.slice(1)]) {
      device.options = { declarations: next };
      device.boot();
      await world.pass(1000);
    }
    expect(world.recordOf(device).declarations).toEqual([{ command: 'led' }]);
    expect(broker.recording.filter(({ message }) => message?.type === 'describe')).toHaveLength(2);
  });
});
