import { describe, expect, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import { expectAccessible, PHONE, panel, sees, setUpDashboard } from './dashboard.ts';
import { startDevice } from './devices.ts';

describe.runIf(needsBrowser())('charts and maps', () => {
  const dashboard = setUpDashboard();
  const write = (thingId: string, feature: string, properties: object) =>
    dashboard.server.admin.put(`/api/2/things/${thingId}/features/${feature}`, { properties });

  test('a switch holds past the start of the range, and a zoomed chart takes new readings', async () => {
    const device = await startDevice(dashboard.server, 'hall:door', { declarations: [] });
    await device.report({
      door: { open: true },
      indoor: { temperature: 0 },
      outdoor: { temperature: 4 },
      air: { pressure: 1012.95 },
    });
    await device.flush();
    const from = Date.now() + 1;
    const page = await dashboard.open(`/devices/hall:door/history?from=${from}&to=${from + 120_000}`);
    await page.getByRole('img', { name: 'Open: On, with no change' }).waitFor();
    await page.getByRole('img', { name: 'Indoor · Temperature: no values in this range' }).waitFor();

    await device.report({ door: { open: false }, indoor: { temperature: 0 }, air: { pressure: 1012.95 } });
    await page.getByRole('img', { name: /^Open: On [\d.]+% of the time/ }).waitFor();
    await device.report({ air: { pressure: 1013.45 } });
    const pressure = page.getByRole('img', { name: 'Pressure: min 1,012.95 · mean 1,013.2 · max 1,013.45' });
    await pressure.scrollIntoViewIfNeeded();
    await pressure.locator('.u-over').hover();
    await sees(pressure.locator('.u-legend'), '1,013.45');
    const [plot, readout] = [
      await pressure.locator('.u-over').boundingBox(),
      await pressure.locator('.u-legend').boundingBox(),
    ];
    expect(readout.y).toBeGreaterThanOrEqual(plot.y + plot.height);
  });

  test('a finger zooms, and one Back undoes it', async () => {
    const page = await dashboard.open('/devices/hall:door/history', 'admin', PHONE);
    await expectAccessible(page);
    const plot = page.locator('.u-over').first();
    await plot.scrollIntoViewIfNeeded();
    const { x, y } = await plot.boundingBox();
    const screen = await page.context().newCDPSession(page);
    for (const [type, offset] of [
      ['touchStart', 20],
      ['touchMove', 60],
      ['touchMove', 120],
    ]) {
      await screen.send('Input.dispatchTouchEvent', { type, touchPoints: [{ x: x + offset, y: y + 50 }] });
    }
    await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await page.waitForURL(/from=/);
    await page.goBack();
    expect(new URL(page.url()).search).toBe('');
  });

  test('an empty map takes its first position, follows it, and draws the world', async () => {
    const page = await dashboard.open('/map');
    await sees(page, 'No positions to show');
    await dashboard.server.admin.put('/api/2/things/walk:badge', {});
    await write('walk:badge', 'location', { latitude: 52, longitude: 6 });
    await sees(page, '1 device in view');
    await write('walk:badge', 'location', { latitude: -33.9, longitude: 151.2 });
    await panel(page, 'Map').locator('[data-corner^="-33.9"]').first().waitFor();
    await sees(page, '1 device in view');

    await dashboard.server.admin.put('/api/2/things/walk:far', {});
    await write('walk:far', 'location', { latitude: 40, longitude: -100 });
    await sees(page, '2 devices in view');
    await expect
      .poll(() => panel(page, 'Map').locator('.leaflet-world-pane path').count())
      .toBeGreaterThan(100);
    await expectAccessible(page);
  });

  test('a trail of more than 500 positions reaches back to its start, and coordinates are no gauges', async () => {
    const declarations = ['latitude', 'longitude'].map((property) => ({
      feature: 'location',
      property,
      min: -180,
      max: 180,
    }));
    const device = await startDevice(dashboard.server, 'walk:long', { declarations, ackEvery: 50 });
    await device.report({ location: { latitude: 9.9, longitude: 20 } });
    await device.flush();
    for (let step = 0; step < 510; step++)
      await device.report({ location: { latitude: 10.001, longitude: 20.001_23 } });
    await device.flush();
    const page = await dashboard.open('/devices/walk:long');
    await sees(panel(page, 'Readings'), '20.00123°');
    expect(await page.getByRole('meter').count()).toBe(0);
    const trail = panel(page, 'Map').locator('path[fill=none]');
    await expect.poll(async () => await trail.evaluate((path) => path.getTotalLength())).toBeGreaterThan(50);
  });
});
