import { CheckedWorld, PRIVATE } from './checked-world.ts';
import { switchLogOn } from './model-diagnostics.ts';
import { ModelLog } from './model-log.ts';
import { rollOut } from './model-updates.ts';
import { LAST_RELEASE, RELEASES } from './releases.ts';

const STORM_MS = 90_000;
const RECOVERY_MS = 300_000;
const DRIFT_PPM = 20_000;

/** Downlinks of the optional parts, and ends of updates. A run that has not seen them all tests too little. */
export const MUST_BE_SEEN = [
  'backlog-ack',
  'firmware-offer',
  'firmware-chunk',
  'firmware-report-request',
  'restart-ack',
  'log-switch',
  'installed',
  'bad-signature',
  'wrong-board',
  'wrong-hash',
];

/**
 * One seeded story, which returns the guarantees that it broke. Devices and the server go about their
 * business, and fail, behind a broker that is hostile or (every fourth seed) merely unreliable. Then the
 * broker behaves, and everything must come right. The first device runs `firmware`, if that is given.
 */
export async function runSchedule(seed, firmware) {
  const world = new CheckedWorld(seed);
  const stopWatching = world.watchNonces();
  try {
    await tell(world, seed % 4 !== 0, firmware);
  } catch (error) {
    world.violations.push(`crash: ${error.stack}`);
  } finally {
    stopWatching();
  }
  const { violations, kinds, broker, server } = world;
  const downlinks = broker.recording.map(({ message }) => message?.name ?? message?.type);
  return {
    violations,
    kinds,
    frames: downlinks.length,
    seen: new Set([...downlinks, ...server.updateStates]),
  };
}

async function tell(world, isHostile, firmware) {
  const { time, broker, server } = world;
  broker.route = isHostile ? hostileRoute(world) : unreliableRoute(world);
  world.slowestFrame = isHostile ? 60_000 : 1000;
  // Both devices get one key, so that only the handle keeps their frames apart.
  const shared = { key: time.random(16), suite: time.chance() < 0.1 ? 'aes-128-gcm' : 'ascon-aead128' };
  world.isStormy = true;
  for (let count = time.pick([1, 1, 1, 2]); count > 0; count--) {
    const overflows = time.chance() < 0.3;
    const device = world.addDevice({
      ...shared,
      firmware: world.devices.length === 0 ? firmware : undefined,
      sleeps: time.chance() < 0.25,
      log: time.chance() < 0.7 ? new ModelLog() : undefined,
      hasExtras: time.chance() < 0.8,
      overflows,
      drift: DRIFT_PPM,
      clockRate: 1 + ((time.chance() * 2 - 1) * DRIFT_PPM) / 1e6,
      clockStart: time.pick([0, 2 ** 32 - 20_000, 2 ** 45]),
      queueLimit: overflows ? 4 : 64,
      heartbeat: 20_000,
      declarations: [{ feature: PRIVATE, property: PRIVATE }],
    });
    desire(world, device);
  }
  server.writeFailures = time.pick([0, 0, 0.1]);
  for (const mishap of mishaps(world)) time.after(time.below(STORM_MS), mishap);
  await world.pass(STORM_MS + 10_000);

  broker.route = (packet) => broker.send(packet, 10);
  world.isStormy = false;
  server.writeFailures = 0;
  server.onWrite = () => {};
  for (const device of world.devices) device.onWrite = () => {};
  await recover(world);
  if (isHostile && time.chance() < 0.25) await playBackEverything(world);
  if (!isHostile)
    world.check('G9', world.alarms.length === 0, `ordinary life raised ${JSON.stringify(world.alarms[0])}`);
  world.checkCommands();
  world.checkLines();
  world.checkSecrecy();
}

function unreliableRoute({ time, broker }) {
  return (packet) => {
    if (time.chance() > 0.1) broker.send(packet, time.below(300));
    if (time.chance() < 0.15) broker.send(packet, time.below(1000));
  };
}

function hostileRoute(world) {
  const { time, broker } = world;
  const malice = time.pick([0.05, 0.15, 0.3]);
  const sometimes = () => time.chance() < malice;
  const someDelay = () => time.below(time.pick([50, 2000, 15_000, 80_000]));
  return (packet) => {
    if (!sometimes()) broker.send(packet, sometimes() ? someDelay() : time.below(100));
    if (sometimes()) broker.send(packet, someDelay());
    if (sometimes())
      broker.send({ ...packet, frame: altered(time, packet.frame), forged: true }, time.below(50));
    if (!sometimes()) return;
    const other = world.devices.find(({ handle }) => handle !== packet.handle);
    const elsewhere =
      other && time.chance() < 0.5 ? { handle: other.handle } : { way: packet.way === 'up' ? 'down' : 'up' };
    broker.send({ ...packet, ...elsewhere, misplaced: true }, time.below(50));
  };
}

function altered(time, frame) {
  const copy = Buffer.from(frame);
  const how = time.chance();
  if (how < 0.1) return copy.subarray(0, time.below(copy.length));
  if (how < 0.2) return Buffer.concat([copy, time.random(1 + time.below(8))]);
  copy[time.below(copy.length)] ^= 1 << time.below(8);
  return copy;
}

function report(world, device) {
  const number = device.reports.length;
  device.report({ [PRIVATE]: { number, [world.time.pick(['a', 'b', 'c'])]: `${PRIVATE} ${number}` } });
}

function command(world, device, timeout) {
  const { server } = world;
  return server.command(device.handle, 'echo', timeout, { id: server.commands.length, [PRIVATE]: true });
}

function desire({ server, time }, device) {
  server.desire(device.handle, { config: { interval: 100 + time.below(3000) }, [PRIVATE]: { at: time.now } });
}

function isAsDesired(world, device) {
  return device.applied.at(-1)?.config?.interval === world.recordOf(device).desired.config.interval;
}

function mishaps(world) {
  const { time, server } = world;
  const restart = () => {
    server.crash();
    time.after(time.below(5000), () => server.end || server.start());
  };
  const restore = () => {
    const copy = server.copyOfData();
    time.after(time.below(10_000), () => {
      server.data = copy;
      world.wasRestored = true;
      server.start();
    });
  };
  const reflash = (device) => {
    // In the middle of a rotation there is no saying which bundle is the current one.
    if (server.vault.get(device.handle).wantsRotation) return;
    device.flash();
    if (time.chance() < 0.5) device.erase();
    device.reboot();
  };
  const nap = (device) => {
    device.sleep();
    time.after(time.below(10_000), () => device.wake());
  };
  const burst = (device) => {
    for (let left = 1 + time.below(5); left > 0; left--) report(world, device);
    if (time.chance() < 0.3) device.keep();
    device.say(`${PRIVATE} ${device.handle} ${device.said.length}`);
  };
  server.onWrite = (step) => /Key|promote/.test(step) && time.chance() < 0.1 && restart();
  for (const device of world.devices)
    device.onWrite = (step) => time.chance() < (/storing|install/.test(step) ? 0.2 : 0.02) && device.reboot();
  const counts = [
    [8, burst],
    [4, (device) => command(world, device, time.pick([200, 2000, 10_000, 30_000]))],
    [2, (device) => desire(world, device)],
    [time.below(4), (device) => rollOut(world, device.handle, time.pick(RELEASES), time.chance() < 0.2)],
    [time.below(2), (device) => switchLogOn(world, device.handle, time.below(60_000))],
    [time.below(3), (device) => server.rotate(device.handle)],
    [time.below(4), (device) => device.reboot()],
    [time.below(2), reflash],
    [time.below(3), nap],
    [time.below(3), restart],
    [time.below(2), restore],
  ];
  return counts.flatMap(([count, act]) =>
    Array.from({ length: count }, () => () => void act(time.pick(world.devices))),
  );
}

async function recover(world) {
  const { server, devices, time } = world;
  await world.pass(5000);
  const updated = devices.filter(({ options }) => options.hasExtras && time.chance() < 0.25);
  for (const { handle } of updated) rollOut(world, handle, LAST_RELEASE, true);
  for (const device of devices) report(world, device);
  const isOnOneKey = ({ handle, keys }) => {
    const { key, pendingKey, wantsRotation } = server.vault.get(handle);
    return (
      !wantsRotation && !pendingKey && keys.length === 1 && Buffer.compare(keys[0].bytes, key.bytes) === 0
    );
  };
  const isDelivered = (device) =>
    device.end?.online && device.end.held === 0 && server.end.hasSession(device.handle);
  const isUpdated = (device) => {
    const { state, version } = world.recordOf(device).rollout ?? {};
    if (!device.options.hasExtras) return true;
    if (state === 'installed')
      return device.wasErased || device.installed.some((release) => release?.version === version);
    return !updated.includes(device) && !['waiting', 'loading', 'on-trial'].includes(state);
  };
  const hasToldRestart = (device) => !device.options.hasExtras || server.restartsStored.has(device.bootName);
  const wishes = [
    ['G6', isDelivered, 'a device did not come back'],
    ['G7', isOnOneKey, 'the two ends are not on one key'],
    ['G6', (device) => isAsDesired(world, device), 'a device does not have the desired properties'],
    ['G10', isUpdated, 'an update did not end as it should'],
    ['G6', hasToldRestart, 'a restart was never reported'],
  ];
  await world.pass(RECOVERY_MS, () => wishes.every(([, holds]) => devices.every(holds)));
  for (const [guarantee, holds, what] of wishes) world.check(guarantee, devices.every(holds), what);

  const last = devices.map((device) => command(world, device, RECOVERY_MS));
  await world.pass(RECOVERY_MS, () => last.every(({ outcomes }) => outcomes.length > 0));
  world.check(
    'G6',
    last.every(({ outcomes }) => outcomes[0]?.state === 'replied'),
    'a command was not carried out',
  );
  if (!world.wasRestored) for (const device of devices) world.checkLosses(device);
}

/** The whole recording, at once: first at live sessions, then while one device opens a new one. */
async function playBackEverything(world) {
  const { server, broker, devices, time } = world;
  const recording = [...broker.recording];
  const opened = server.opened;
  for (const packet of recording) broker.send(packet, time.below(1000));
  await world.pass(4000);
  const isUndisturbed = server.opened === opened && devices.every(({ end }) => end?.online);
  world.check('G6', isUndisturbed, 'recorded frames disturbed a live session');

  const [device] = devices;
  for (const packet of recording) if (packet.handle === device.handle) broker.send(packet, time.below(60));
  time.after(15, () => device.boot());
  await world.pass(1000);
  world.check(
    'G6',
    device.end?.online && server.opened === opened + 1,
    'recorded frames starved a new session',
  );
  world.check('G6', isAsDesired(world, device), 'old desires came back');
}
