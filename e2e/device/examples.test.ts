import { describe, expect, test } from 'vitest';
import { startMosquitto } from '../support/brokers.ts';
import { ROOT, run } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';

function example(name, bundlePath) {
  const script = `packages/device/examples/${name}.ts`;
  return run(process.execPath, ['--conditions=twinseal-source', '--import', 'tsx', script, bundlePath], {
    cwd: ROOT,
  });
}

const shown = (display) => display.stdout.match(/°C/g)?.length ?? 0;

async function expectMore(display, count) {
  const before = shown(display);
  await expect.poll(() => shown(display), { timeout: 60_000 }).toBeGreaterThanOrEqual(before + count);
}

describe.runIf(needs('mosquitto'))('the weather station and its displays', () => {
  test('go on while the server is down, except for a display that has left', async () => {
    const broker = await startMosquitto();
    const server = await startServerProcess({ TWINSEAL_BROKER_URL: broker.url });
    const members = ['home:station', 'home:kitchen', 'home:hall'];
    const paths = [];
    for (const thingId of members) paths.push((await server.register(thingId)).path);
    expect((await server.admin.post('/api/fleet/groups', { name: 'weather', members })).status).toBe(201);
    const [station, kitchen, hall] = paths.map((path, index) =>
      example(index ? 'display' : 'weather-station', path),
    );
    await Promise.all([expectMore(kitchen, 1), expectMore(hall, 1)]);

    await server.admin.delete('/api/fleet/groups/weather/members/home:hall');
    await expectMore(kitchen, 2);
    const shownBeforeLeaving = shown(hall);
    await server.stop('SIGKILL');
    await expectMore(kitchen, 3);
    expect(shown(hall)).toBe(shownBeforeLeaving);
    await Promise.all([station, kitchen, hall, broker].map((process) => process.stop()));
  });
});
