import fc from 'fast-check';
import { expect, test } from 'vitest';
import { watchRecords } from '../../src/features/alerts/record.ts';
import { collect } from '../../src/storage/contract/scan.ts';
import { MINUTE, useFreezers, warm } from './support.ts';

const fleet = useFreezers();
const tenMinutes = { ...warm, forSeconds: 600 };

test('held readings give one late alert with its true start, end and peak, and run no action', async () => {
  const hook = await fleet.addWebhook();
  await fleet.register('held:1');
  const actions = [{ type: 'desired', feature: 'fan', property: 'on', value: true }];
  await fleet.addRule({ thingId: 'held:1', condition: tenMinutes, webhookId: hook.id, actions });
  const now = Date.now();
  for (const [temp, age] of [
    [-18, 30],
    [4, 25],
    [5, 15],
    [6, 5],
    [-18, 0],
  ])
    await fleet.measure('held:1', temp, now - age * MINUTE);
  await expect.poll(fleet.history('held:1')).toMatchObject([
    {
      startedAt: now - 25 * MINUTE,
      firedAt: now - 15 * MINUTE,
      resolvedAt: now,
      peak: 6,
      late: true,
      actions: [{ error: 'The alert is late.' }],
    },
  ]);
  await expect.poll(hook.types).toEqual(['alert.firing', 'alert.resolved']);
  expect((await fleet.admin.get('/api/2/things/held:1/features/fan')).status).toBe(404);
});

test('a backlog of days that comes after the present value is judged, beside an alert that still fires', async () => {
  const hook = await fleet.addWebhook();
  await fleet.register('log:1');
  await fleet.addRule({ thingId: 'log:1', webhookId: hook.id });
  const now = Date.now();
  const hoursAgo = (hours: number) => now - hours * 60 * MINUTE;
  await fleet.measure('log:1', 1, now);
  await expect.poll(fleet.history('log:1')).toHaveLength(1);
  for (const [temp, hours] of [
    [-18, 72],
    [3, 60],
    [9, 59],
    [-18, 58],
    [2, 1],
  ])
    await fleet.handIn('log:1', temp, hoursAgo(hours));
  await expect.poll(fleet.history('log:1')).toMatchObject([
    { state: 'firing', startedAt: hoursAgo(1), peak: 2, late: false, timesFired: 2 },
    { startedAt: hoursAgo(60), resolvedAt: hoursAgo(58), peak: 9, late: true },
  ]);
  expect((await fleet.read('alerts?thingId=log:1')).items).toMatchObject([{ state: 'firing' }]);
  await expect.poll(hook.types).toEqual(['alert.firing', 'alert.firing', 'alert.resolved']);
});

test('an alert that a timer fired is withdrawn when readings show that it did not last', async () => {
  const hook = await fleet.addWebhook();
  await fleet.register('blip:1');
  await fleet.addRule({ thingId: 'blip:1', condition: { ...warm, forSeconds: 1 }, webhookId: hook.id });
  const start = Date.now();
  await fleet.measure('blip:1', 4, start);
  await expect.poll(hook.types).toEqual(['alert.firing']);
  await fleet.measure('blip:1', -18, start + 500);
  await expect.poll(() => hook.bodies()[1]).toMatchObject({ alert: { reason: 'withdrawn' } });
});

interface Reading {
  minutes: number;
  temp: number | null;
}

/** The rule "above -10 for ten minutes, back at -12", worked out from all the readings at once. */
function model(readings: Reading[]) {
  const valid = readings.filter(({ temp }) => temp !== null);
  const firings = [];
  for (let first = 0; first < valid.length; first++) {
    if (valid[first].temp <= -10) continue;
    const broken = valid.findIndex(({ temp }, index) => index > first && temp <= -10);
    const lasted = valid[broken].minutes - valid[first].minutes > 10;
    const last = lasted ? valid.findIndex(({ temp }, index) => index > first && temp <= -12) : broken;
    const peak = Math.max(...valid.slice(first, last).map(({ temp }) => temp));
    if (lasted) firings.push({ from: valid[first].minutes, to: valid[last].minutes, peak });
    first = last;
  }
  return firings;
}

test('the outcome depends neither on when readings arrive nor on restarts', {
  timeout: 120_000,
}, async () => {
  const step = fc.record({
    gap: fc.integer({ min: 1, max: 9 }),
    temp: fc.constantFrom(-18, -12, -11, -10, 2, 3, 4, 5, 6, null),
    round: fc.integer({ min: 0, max: 3 }),
  });
  const cases = fc.sample(fc.array(step, { minLength: 8, maxLength: 30 }), { seed: 18, numRuns: 60 });
  const hook = await fleet.addWebhook();
  const condition = { ...tenMinutes, hysteresis: 2 };
  await fleet.addRule({ filter: 'like(thingId,"p:*")', condition, webhookId: hook.id });
  const origin = Date.now() - 400 * MINUTE;
  const devices = cases.map((steps, index) => {
    let minutes = 0;
    const all = [...steps, { gap: 1, temp: -18, round: index % 4 }];
    // Every third device sends in order, and the others in any.
    const readings = all.map(({ gap, temp, round }, position) => {
      minutes += gap;
      return { minutes, temp, round: index % 3 === 0 ? Math.floor((4 * position) / all.length) : round };
    });
    return { thingId: `p:${index}`, readings, newest: 0 };
  });
  await Promise.all(devices.map(({ thingId }) => fleet.register(thingId)));

  const unjudged = async () =>
    (await collect(fleet.server.parts.data, watchRecords, {})).filter(({ value }) =>
      Object.values(value.byRule).some(({ lateFrom }) => lateFrom),
    );
  for (const round of [0, 1, 2, 3]) {
    await Promise.all(
      devices.map(async (device) => {
        for (const { minutes, temp } of device.readings.filter((reading) => reading.round === round)) {
          const takenAt = origin + minutes * MINUTE;
          if (minutes < device.newest) await fleet.handIn(device.thingId, temp, takenAt);
          else await fleet.measure(device.thingId, temp ?? Number.NaN, takenAt);
          device.newest = Math.max(device.newest, minutes);
        }
      }),
    );
    if (round % 2 === 0) await fleet.server.restart();
    // Lets what is known so far be judged, so that the last rounds have firings to correct.
    if (round === 1) await fleet.settle().then(() => expect.poll(unjudged).toEqual([]));
  }

  const firings = async () =>
    (await fleet.read('alerts?history=true&limit=500')).items.filter(({ thingId }) =>
      thingId.startsWith('p:'),
    );
  const outcome = async () => {
    const kept = (await firings()).filter(({ reason }) => reason !== 'withdrawn').reverse();
    return devices.map(({ thingId }) =>
      kept
        .filter((alert) => alert.thingId === thingId)
        .map(({ startedAt, resolvedAt, peak }) => ({
          from: (startedAt - origin) / MINUTE,
          to: (resolvedAt - origin) / MINUTE,
          peak,
        })),
    );
  };
  const expected = devices.map(({ readings }) => model(readings));
  expect(expected.flat().length).toBeGreaterThan(50);
  await expect.poll(outcome).toEqual(expected);

  const delivered = (type: string) => {
    const once = new Map(hook.requests.map(({ headers, body }) => [headers['webhook-id'], JSON.parse(body)]));
    return [...once.values()]
      .filter((body) => body.type === type)
      .map(({ alert }) => alert.firingId)
      .sort();
  };
  const all = (await firings()).map(({ firingId }) => firingId).sort();
  await expect.poll(() => [delivered('alert.firing'), delivered('alert.resolved')]).toEqual([all, all]);
});
