import { expect, test } from 'vitest';
import { admitBacklog } from '../src/index.ts';
import { ModelLog } from './support/model-log.ts';
import { EPOCH } from './support/model-server.ts';
import { connected, World } from './support/world.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

const numbered = (n) => ({ counter: { n } });
const historyOf = (world, device) =>
  world
    .recordOf(device)
    .history.filter(({ isCopy }) => !isCopy)
    .sort((a, b) => a.patch.counter.n - b.patch.counter.n);
const numbersOf = (world, device) => historyOf(world, device).map(({ patch }) => patch.counter.n);
/** By reading: how far its stored time is from the true one, and how far the server says that it may be. */
const errorsOf = (world, device) =>
  historyOf(world, device).map(({ patch, takenAt, uncertaintyMs }) => ({
    error: Math.abs(takenAt - EPOCH - device.reports[patch.counter.n].at),
    uncertaintyMs,
  }));

function cutLink({ broker }) {
  const { route } = broker;
  broker.route = () => {};
  return () => {
    broker.route = route;
  };
}

async function reportEvery(interval, count, world, device) {
  for (let left = count; left > 0; left--) {
    device.report(numbered(device.reports.length));
    await world.pass(interval);
  }
}

test('a good link causes no write', async () => {
  const log = new ModelLog();
  const { world, device } = await connected({ log });
  await reportEvery(10_000, 30, world, device);
  expect([numbersOf(world, device).length, log.writes]).toEqual([30, 0]);
});

test.each([
  ['each reaches the twin if the outage is short', false, 3],
  ['history gets them after a power cut', true, 0],
])('readings are kept at once when the broker is lost: %s', async (_name, losesPower, live) => {
  const { world, device } = await connected({ log: new ModelLog() });
  device.sleep();
  await reportEvery(100, 3, world, device);
  if (losesPower) device.boot();
  device.wake();
  await world.pass(MINUTE);
  expect(numbersOf(world, device)).toEqual([0, 1, 2]);
  expect(historyOf(world, device).filter((reading) => 'sequence' in reading)).toHaveLength(live);
});

test('the life of a boot that the server failed to note does not shift its readings', async () => {
  const { world, device, server } = await connected({ log: new ModelLog() });
  await reportEvery(MINUTE, 1, world, device);
  const noted = world.recordOf(device).log;
  const mend = cutLink(world);
  device.boot();
  await reportEvery(MINUTE, 5, world, device);
  // Its session stores a reading, and neither its boot nor its backlog.
  server.onWrite = (step) => {
    server.writeFailures = /before (boot|backlog)/.test(step) ? 1 : 0;
  };
  mend();
  await reportEvery(HOUR, 1, world, device);
  expect(world.recordOf(device).log).toBe(noted);

  server.onWrite = () => {};
  server.writeFailures = 0;
  device.boot();
  await world.pass(MINUTE);
  const { error, uncertaintyMs } = errorsOf(world, device)[4];
  expect(error).toBeLessThanOrEqual(uncertaintyMs);
});

test('after an outage the present goes first, and the backlog fills history at its true times', async () => {
  const { world, device } = await connected({ log: new ModelLog(), queueLimit: 16, clockRate: 1.0004 });
  device.sleep();
  device.report({ counter: { n: 0 }, door: { open: true } });
  await reportEvery(MINUTE, 350, world, device);
  device.wake();
  await world.pass(MINUTE);

  const { twin, history, lost } = world.recordOf(device);
  expect(history[0].patch).toEqual(numbered(350));
  expect([twin, lost, device.end.held]).toEqual([{ counter: { n: 350 }, door: { open: true } }, 0, 0]);
  expect(numbersOf(world, device)).toEqual(device.reports.map((_, n) => n));
  // The clock gained 8 s, which the times at both ends of the outage take out. The first two came live.
  for (const { error, uncertaintyMs } of errorsOf(world, device).slice(2))
    expect([error < 200, uncertaintyMs]).toEqual([true, undefined]);
});

test('a run that never learnt the time gets estimates, whose bounds hold', async () => {
  const { world, device } = await connected({ log: new ModelLog() });
  await world.pass(5 * HOUR);
  const mend = cutLink(world);
  for (let run = 0; run < 4; run++) {
    device.cutPower();
    await world.pass(HOUR);
    device.boot();
    await reportEvery(MINUTE, 3, world, device);
  }
  mend();
  await world.pass(2 * MINUTE);

  const errors = errorsOf(world, device);
  expect(errors.map(({ uncertaintyMs }) => uncertaintyMs !== undefined)).toEqual([
    ...Array(9).fill(true),
    ...Array(3).fill(false),
  ]);
  for (const { error, uncertaintyMs = 200 } of errors) {
    expect(error).toBeLessThanOrEqual(Math.min(uncertaintyMs, 3 * MINUTE));
    expect(uncertaintyMs).toBeLessThan(4 * HOUR);
  }
});

test('a server without the log gets what the queue holds, as before', async () => {
  const world = new World(0, { takesBacklog: false });
  const mend = cutLink(world);
  const device = world.addDevice({ log: new ModelLog() });
  await reportEvery(MINUTE, 5, world, device);
  mend();
  await world.pass(MINUTE);
  expect([numbersOf(world, device), device.end.held]).toEqual([[0, 1, 2, 3, 4], 0]);
});

test.each(Array.from({ length: 25 }, (_, seed) => seed))(
  'a hostile broker, power cuts and crashes neither double nor lose a kept reading (seed %i)',
  async (seed) => {
    const world = new World(seed);
    const { time, broker, server } = world;
    const device = world.addDevice({ log: new ModelLog(), queueLimit: 64 });
    const calm = broker.route;
    const kept = new Set();
    let loss = { up: 0, down: 0 };
    broker.route = (packet) => {
      for (let copies = 1 + time.below(2); copies > 0; copies--)
        if (time.chance() >= loss[packet.way]) broker.send(packet, time.below(1500));
    };
    for (let step = 0; step < 150; step++) {
      const roll = time.below(20);
      if (roll < 3) loss = { up: [0, 0.3, 1][time.below(3)], down: [0, 0.3, 1][time.below(3)] };
      if (roll === 3) device.boot();
      if (roll === 4) server.start();
      device.report(numbered(step));
      if (roll % 3 === 0 && device.end.keep())
        for (const [n, { end }] of device.reports.entries()) if (end === device.end) kept.add(n);
      await world.pass(time.below(8000));
    }
    broker.route = calm;
    await world.pass(5 * MINUTE);

    const numbers = numbersOf(world, device);
    expect(new Set(numbers).size).toBe(numbers.length);
    expect([...kept].filter((n) => !numbers.includes(n))).toEqual([]);
    const { twin, lost } = world.recordOf(device);
    expect([twin, lost, device.end.held, world.violations]).toEqual([numbered(149), 0, 0, []]);
    for (const { error, uncertaintyMs = 0 } of errorsOf(world, device))
      expect(error).toBeLessThanOrEqual(uncertaintyMs + 3000);
  },
);

const origin = { handle: 'aa', run: 0, start: 0, boot: null, anchor: [0, EPOCH] };
const records = [{ uptime: 5, sequence: null, patch: Uint8Array.of(0xa0) }];
const message = { id: '01', since: 0, run: 1, clock: 9, end: 8, index: 7, batch: { origin, records } };
const context = { boot: 'b', sealedAt: EPOCH + HOUR, driftPpm: 0, registeredAt: 0, handles: ['bb', 'aa'] };

test.each([
  ['overwritten records are lost', undefined, {}, {}, [7, 1]],
  ['so is the rest of a log that was erased', { id: '02', next: 3, end: 5, boots: [] }, {}, {}, [9, 1]],
  ["an earlier bundle's records are taken", undefined, { since: 8 }, {}, [0, 1]],
  ["another thing's are not, and are no loss", undefined, { since: 8 }, { handles: ['bb'] }, [0, 0]],
  ['a repeat stores nothing', { id: '01', next: 8, end: 8, boots: [] }, {}, {}, [0, 0]],
])('%s', (_name, ledger, said, known, expected) => {
  const admission = admitBacklog(ledger, { ...message, ...said }, { ...context, ...known });
  expect([admission.lost, admission.readings.length, admission.ledger.next]).toEqual([...expected, 8]);
});
