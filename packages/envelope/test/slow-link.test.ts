import { expect, test } from 'vitest';
import { CONFIRM } from '../src/wire/frames.ts';
import { SLOW_SEEDS, tellSlowStory } from './support/slow-link.ts';
import { connected, World } from './support/world.ts';

test.each(SLOW_SEEDS)('the device works on a slow and lossy link under schedule %i', async (seed) => {
  const world = new World(seed);
  const { route } = world.broker;
  world.broker.route = () => {};
  const device = world.addDevice();
  world.broker.route = route;
  await tellSlowStory(world, seed, {
    handle: device.handle,
    boot: () => device.boot(),
    report: (temperature) => device.report({ climate: { temperature } }),
    state: () => ({
      held: device.end.held,
      runs: device.ran.length,
      interval: device.applied.at(-1)?.config?.interval,
      olderVersion: device.keys[1]?.version,
    }),
  });
  expect(device.keys).toEqual([world.server.vault.get(device.handle).key]);
});

function delayed(roundTrip) {
  const world = new World();
  world.broker.route = (packet) => world.broker.send(packet, roundTrip / 2);
  return { world, device: world.addDevice({ heartbeat: 3_600_000 }), ...world };
}

test('on a link of a minute, the server repeats a question a few times and waits for a late reply', async () => {
  const { world, device, server, broker } = delayed(60_000);
  await world.pass(600_000);
  expect(device.applied.length).toBeLessThanOrEqual(5);
  broker.route = (packet) => broker.send(packet, packet.way === 'up' ? 90_000 : 0);
  const command = server.command(device.handle, 'led', 40_000);
  await world.pass(100_000);
  expect(command.outcomes).toMatchObject([{ state: 'replied' }]);
  expect(server.opened).toBe(1);
});

test('even the slowest device has only four minutes to confirm', async () => {
  const { world, device, server, broker } = delayed(60_000);
  const { route } = broker;
  broker.route = (packet) => packet.frame[0] === CONFIRM || route(packet);
  await world.pass(100_000);
  device.cutPower();
  await world.pass(200_000);
  world.deliver(broker.recording.find(({ frame }) => frame[0] === CONFIRM));
  expect([server.opened, world.kinds]).toEqual([0, ['stale-session']]);
});

test('a session outlasts a link that turns slow, and the device is quick again afterwards', async () => {
  const { world, device, server, broker } = await connected({ ackEvery: 1 });
  const { route } = broker;
  const reportFor = async (seconds) => {
    for (let value = 0; value < seconds; value++) {
      device.report({ climate: { temperature: value } });
      await world.pass(1000);
    }
  };
  broker.route = (packet) => broker.send(packet, 30_000);
  await reportFor(300);
  expect([server.opened, device.end.online]).toEqual([1, true]);
  broker.route = route;
  await reportFor(120);
  server.crash();
  await reportFor(30);
  expect(device.end.online).toBe(false);
});
