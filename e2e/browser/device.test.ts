import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import {
  button,
  downloadOf,
  expectAccessible,
  link,
  panel,
  row,
  sees,
  setUpDashboard,
  submitDialog,
} from './dashboard.ts';
import { startDevice } from './devices.ts';

describe.runIf(needsBrowser())('the device page', () => {
  const dashboard = setUpDashboard();

  test('gauges take the declared range, show a fault as no number, and grey out when stale', async () => {
    const device = await startDevice(dashboard.server, 'room:gauges', { heartbeat: 1000 });
    const page = await dashboard.open('/devices/room:gauges');
    await page.getByRole('img', { name: 'Temperature: No reading yet' }).waitFor();
    await device.report({ climate: { temperature: 21.5, humidity: 40 } });
    const temperature = page.getByRole('meter', { name: 'Temperature' });
    expect(await temperature.getAttribute('aria-valuetext')).toBe('21.5 °C');
    expect(await temperature.getAttribute('aria-valuemin')).toBe('-40');

    await device.report({ climate: { temperature: Number.NaN, humidity: 41 } });
    await page.getByRole('img', { name: 'Temperature: Sensor fault' }).waitFor();
    await device.close();
    await sees(page, 'Offline');
    expect(await page.getByRole('meter', { name: 'Humidity' }).getAttribute('aria-valuetext')).toBe(
      '41 % Last known',
    );
    await expectAccessible(page);
  });

  test('desired stands beside reported: pending, applied, refused', async () => {
    const onDesired = ({ config }) =>
      config?.interval > 60 ? { config: { interval: 'At most 60 s' } } : undefined;
    const device = await startDevice(dashboard.server, 'room:desired', { onDesired });
    const page = await dashboard.open('/devices/room:desired');
    const setting = row(page, 'Interval');
    await setting.getByRole('spinbutton').fill('30');
    await button(page, 'Set Interval').click();
    await sees(setting, 'Pending');
    await device.report({ config: { interval: 30 } });
    await sees(setting, 'Applied');

    await setting.getByRole('spinbutton').fill('600');
    await button(page, 'Set Interval').click();
    await sees(setting, 'At most 60 s');
    await sees(setting, '30 s');
    await device.close();
    await setting.getByRole('spinbutton').fill('45');
    await button(page, 'Set Interval').click();
    await sees(setting, 'Pending');
    await button(page, 'Clear Interval').click();
    await sees(setting, 'Not set');
  });

  test('the command log tells acknowledged, failed, unknown, queued and expired apart', async () => {
    const { server } = dashboard;
    const answers = {
      dim: ({ payload }) => ({ payload }),
      jam: () => ({ status: 500 }),
      hang: () => new Promise(() => {}),
    };
    const received = [];
    await startDevice(server, 'room:commands', {
      onCommand: (command) => {
        received.push(command.payload);
        return answers[command.subject](command);
      },
    });
    const page = await dashboard.open('/devices/room:commands');
    await page.getByRole('spinbutton', { name: 'Level' }).fill('0.4');
    await button(page, 'Send Dim').click();
    await sees(panel(page, 'Controls'), 'Acknowledged');
    expect(received).toEqual([{ level: 0.4 }]);

    await link(page, 'Commands').click();
    const dialog = await submitDialog(button(page, 'Send a command'), { Command: 'jam', Payload: '{oops' });
    await sees(dialog, 'This is not valid JSON.');
    await dialog.getByLabel('Payload').clear();
    await button(dialog, 'Send').click();
    await sees(row(page, 'jam'), 'Failed');
    await server.admin.post('/api/fleet/devices/room:commands/commands', {
      subject: 'hang',
      timeoutMs: 1500,
    });
    await sees(row(page, 'hang'), 'Unknown');
    await expectAccessible(page);

    await server.register('room:away');
    await server.admin.post('/api/fleet/devices/room:away/commands', { subject: 'late', timeoutMs: 1 });
    await server.admin.post('/api/fleet/devices/room:away/commands', {
      subject: 'patient',
      timeoutMs: 600_000,
    });
    await page.goto('/devices/room:away/commands');
    await sees(row(page, 'late'), 'Expired');
    await sees(row(page, 'patient'), 'Queued');
  });

  test('history is charted, zooms by dragging and by keyboard, and exports CSV', async () => {
    const device = await startDevice(dashboard.server, 'room:history');
    for (const temperature of [10, 20, Number.NaN, 60]) await device.report({ climate: { temperature } });
    await device.flush();
    const page = await dashboard.open('/devices/room:history/history');
    const chart = page.getByRole('img', { name: 'Temperature: min 10 · mean 30 · max 60 · 1 sensor fault' });
    await chart.waitFor();
    await expectAccessible(page);
    const csv = readFileSync(await downloadOf(page, () => link(page, 'Temperature as CSV').click()), 'utf8');
    const rows = csv.trim().split('\n');
    expect(rows.filter((row) => row.includes(',sealed,'))).toHaveLength(4);
    expect(rows.filter((row) => row.includes(',fault,'))).toHaveLength(1);

    const span = () => {
      const { searchParams } = new URL(page.url());
      return Number(searchParams.get('to')) - Number(searchParams.get('from'));
    };
    const plot = chart.locator('.u-over');
    const { x, y, width } = (await plot.boundingBox())!;
    await page.mouse.move(x + width / 4, y + 50);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + 50, { steps: 3 });
    await page.mouse.up();
    await page.getByRole('img', { name: 'Temperature: no values in this range' }).waitFor();
    const quarter = span();
    expect(quarter / (15 * 60_000)).toBeCloseTo(0.25, 1);
    await button(page, 'Zoom out').press('Enter');
    await expect.poll(() => span() / quarter).toBeCloseTo(2);
  });

  test('the twin editor keeps readings and 64-bit integers, and stops at a real conflict', async () => {
    const { admin } = dashboard.server;
    const device = await startDevice(
      dashboard.server,
      'room:twin',
      {},
      { floor: 1, serial: 9007199254740993n },
    );
    await device.report({ climate: { temperature: 1 } });
    await device.flush();
    const page = await dashboard.open('/devices/room:twin/twin');
    async function edit(from: string, to: string) {
      await button(page, 'Edit').click();
      await page
        .getByLabel('Twin JSON')
        .fill((await page.getByLabel('Twin JSON').inputValue()).replace(from, to));
    }

    await edit('9007199254740993', '9007199254740995');
    await device.report({ climate: { temperature: 2 } });
    await device.flush();
    await button(page, 'Save').click();
    await sees(page.getByRole('figure'), '9007199254740995');
    expect((await admin.get('/api/2/things/room:twin')).body).toMatchObject({
      attributes: { serial: 9007199254740995n },
      features: { climate: { properties: { temperature: 2 } } },
    });

    await edit('"floor": 1', '"floor": 2');
    await admin.put('/api/2/things/room:twin/attributes/floor', 7);
    await button(page, 'Save').click();
    await sees(row(page, '/attributes/floor'), '7');
    expect((await admin.get('/api/2/things/room:twin/attributes/floor')).body).toBe(7);
    await expectAccessible(page);
    await button(page, 'Overwrite with mine').click();
    await sees(page.getByRole('figure'), '"floor": 2');

    await submitDialog(button(page, 'Delete'));
    await page.waitForURL('/fleet');
    expect((await admin.get('/api/2/things/room:twin')).status).toBe(404);
  });

  test('the broker view sets a sealed frame beside its plaintext', async () => {
    const device = await startDevice(dashboard.server, 'room:frames');
    const page = await dashboard.open('/devices/room:frames/broker');
    await button(page, 'Pause').waitFor();
    await expectAccessible(page);
    await device.report({ door: { note: 'open sesame' } });
    const frame = page.getByRole('listitem').filter({ hasText: 'open sesame' });
    const sealed = await frame.locator('code').first().textContent();
    expect(sealed).toMatch(/^15[0-9a-f]{80,}$/);
    expect(sealed).not.toContain(Buffer.from('sesame').toString('hex'));
    await expectAccessible(page);
  });

  test('an id with dots, percent signs and a question mark has a working address', async () => {
    const thingId = 'org.acme:50%25.a?b#c';
    await dashboard.server.register(thingId);
    const page = await dashboard.open('/fleet?q=acme');
    await link(page, thingId).click();
    await link(page, 'Twin').click();
    await page.reload();
    await sees(page.getByRole('figure'), `"${thingId}"`);
  });
});
