import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import { twinseal } from '../support/server.ts';
import {
  button,
  downloadOf,
  expectAccessible,
  fillIn,
  link,
  panel,
  row,
  sees,
  setUpDashboard,
  submitDialog,
} from './dashboard.ts';
import { startDevice } from './devices.ts';

describe.runIf(needsBrowser())('reports', () => {
  const dashboard = setUpDashboard({
    TWINSEAL_SMTP_URL: 'smtp://127.0.0.1:1',
    TWINSEAL_MAIL_FROM: 'twinseal@example.org',
  });

  test('a fault shows in the chart, the export and a report that the command verifies', async () => {
    const { server } = dashboard;
    await server.admin.post('/api/fleet/sites', { id: 'oslo', name: 'Oslo', timeZone: 'Europe/Oslo' });
    await server.admin.post('/api/fleet/channels', {
      name: 'Auditors',
      kind: 'email',
      to: ['qa@example.org'],
    });
    const device = await startDevice(server, 'cold:room', { declarations: [] });
    await server.admin.put('/api/fleet/devices/cold:room/site', { siteId: 'oslo' });
    for (const temperature of [4, Number.NaN, 5]) {
      await device.report({ climate: { temperature } });
      await device.flush();
    }
    const page = await dashboard.open('/devices/cold:room/history');
    await sees(page.getByRole('list', { name: 'Gaps' }), /^Sensor fault: .*, 1 reading$/);

    await link(page, 'Reports').click();
    await submitDialog(button(page, 'Add a schedule'), { 'How often': 'week' });
    await sees(row(page, 'Auditors'), 'Weekly');
    const zip = await downloadOf(page, () => button(page, 'Download the report').click());
    await expectAccessible(page);
    const command = await panel(page, 'Check a report').locator('code').innerText();
    const verify = () =>
      twinseal(
        command
          .split(' ')
          .slice(1)
          .map((word) => (word === 'FILE' ? zip : word)),
      );
    expect(await verify().exited).toBe(0);
    writeFileSync(zip, readFileSync(zip, 'latin1').replaceAll('gaps.csv', 'gone.csv'), 'latin1');
    expect(await verify().exited).toBe(1);

    await link(page, 'Export').click();
    await fillIn(page, { Feature: 'climate', Property: 'temperature' });
    await page.getByLabel('Add columns for origins and gaps').check();
    const csv = await downloadOf(page, () => button(page, 'Download CSV').click());
    expect(readFileSync(csv, 'utf8')).toMatch(/cold:room climate\/temperature min.*,4,.*sealed,fault/s);
    await expectAccessible(page);

    await link(page, 'Retention').click();
    await submitDialog(button(page, 'Add a rule'), { 'Days to keep readings': '400' });
    await sees(row(page, 'Oslo'), '400 days');
    await expectAccessible(page);
  });
});
