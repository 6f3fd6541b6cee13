import { expect } from 'vitest';

const MINUTE = 60_000;
const ROUND_TRIPS = [60_000, 7000, 60_000, 30_000, 45_000, 15_000, 2000];
const LOSS = 0.3;
const READINGS = 360;
const READING_EVERY_MS = 5000;

export const SLOW_SEEDS = Array.from(
  { length: Number(process.env.TWINSEAL_SLOW_SCHEDULES ?? 21) },
  (_, i) => i,
);

/** Loses 30% of the frames each way and delays the rest. They stay in order, as on one MQTT connection. */
function slowRoute({ time, broker }, roundTrip) {
  const upShare = time.pick([0, 0.5, 1]);
  const unevenness = time.pick([0, 0.8]);
  const delays = { up: roundTrip * upShare, down: roundTrip * (1 - upShare) };
  const freeAt = { up: 0, down: 0 };
  return (packet) => {
    if (time.chance() < LOSS) return;
    const delay = Math.round(delays[packet.way] * (1 - unevenness * time.chance()));
    freeAt[packet.way] = Math.max(freeAt[packet.way], time.now + delay);
    broker.send(packet, freeAt[packet.way] - time.now);
  };
}

/**
 * Half an hour of readings, a server restart, a setting, commands and a rotation, on a link that is slow from
 * the start or turns slow in a session, and never gets better. `device` adapts a device of any language.
 */
export async function tellSlowStory(world, seed, device) {
  const { time, broker, server } = world;
  const { handle, rotates = true } = device;
  const record = () => world.recordOf(device);
  const roundTrip = ROUND_TRIPS[seed % ROUND_TRIPS.length];
  const turnSlow = () => {
    broker.route = slowRoute(world, roundTrip);
  };
  if (time.chance() < 0.5) turnSlow();
  else time.after(time.below(MINUTE), turnSlow);
  device.boot();
  time.after(15 * MINUTE, () => server.start());
  time.after(time.below(30 * MINUTE), () => server.desire(handle, { config: { interval: 7 } }));

  const readings = Array.from({ length: READINGS }, (_, index) => index);
  for (const reading of readings) {
    device.report(reading);
    await world.pass(READING_EVERY_MS);
  }
  await world.pass(20 * MINUTE, () => device.state().held === 0 && device.state().interval === 7);
  const stored = record().history.map(({ patch }) => patch.climate.temperature);
  expect(stored.sort((a, b) => a - b)).toEqual(readings);
  expect(record().twin).toEqual({ climate: { temperature: READINGS - 1 } });
  expect(device.state()).toMatchObject({ held: 0, interval: 7 });

  // Loss can still end a session under a command, which is then unknown by design.
  const commands = Array.from({ length: 5 }, () => server.command(handle, 'echo', 30 * MINUTE));
  await world.pass(35 * MINUTE, () => commands.every(({ outcomes }) => outcomes.length > 0));
  const replied = commands.filter(({ outcomes }) => outcomes[0]?.state === 'replied').length;
  expect(replied).toBeGreaterThanOrEqual(3);
  expect(device.state().runs).toBeGreaterThanOrEqual(replied);
  expect(device.state().runs).toBeLessThanOrEqual(commands.length);

  if (rotates) {
    server.rotate(handle);
    await world.pass(
      60 * MINUTE,
      () => server.vault.get(handle).key.version > 1 && !device.state().olderVersion,
    );
    expect(server.vault.get(handle)).toMatchObject({ wantsRotation: false, pendingKey: undefined });
  }
  expect([world.alarms, world.violations]).toEqual([[], []]);
}
