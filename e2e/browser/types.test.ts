import { beforeAll, describe, expect, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import {
  button,
  expectAccessible,
  fillIn,
  link,
  row,
  sees,
  setUpDashboard,
  submitDialog,
} from './dashboard.ts';
import { startDevice } from './devices.ts';

describe.runIf(needsBrowser())('device types', () => {
  const dashboard = setUpDashboard();
  beforeAll(async () => {
    await dashboard.server.admin.post('/api/fleet/sites', { id: 'oslo', name: 'Oslo' });
  });

  test('a type is made from a device, and given a default and words', async () => {
    await startDevice(dashboard.server, 'room:model');
    const page = await dashboard.open('/types');
    await button(page, 'Add a type').click();
    await fillIn(page.getByRole('dialog'), { ID: 'room', Name: 'Room', 'Start from a device': 'room:model' });
    await button(page.getByRole('dialog'), 'Add').click();
    await sees(page, 'Room has 3 properties, 1 command.');
    await button(page, 'Done').click();
    await link(page, 'Room').click();

    await submitDialog(button(page, 'Edit config/interval'), { Default: '30', Lowest: '1', Highest: '600' });
    await sees(row(page, 'config/interval'), '30 s');
    await submitDialog(button(page, 'Edit the settings of Oslo'), { Interval: '60' });
    await sees(row(page, 'Oslo'), 'Interval: 60 s');
    await button(page, 'Add a property').click();
    await page.getByLabel('Kind of value').selectOption('boolean');
    await fillIn(page.getByRole('dialog'), {
      Feature: 'door',
      Property: 'open',
      Words: 'true = Ajar\nfalse = Shut',
    });
    await button(page.getByRole('dialog'), 'Add').click();
    await sees(row(page, 'door/open'), 'Ajar, Shut');
    await expectAccessible(page);
  });

  test("a device shows its type's words, and where a setting came from", async () => {
    const device = await startDevice(dashboard.server, 'room:typed');
    await dashboard.server.admin.put('/api/fleet/devices/room:typed/site', { siteId: 'oslo' });
    await device.report({ door: { open: true }, climate: { temperature: 21.5, humidity: 40 } });
    const page = await dashboard.open('/devices/room:typed');
    await button(page, 'Change the type').click();
    await page.getByRole('dialog').getByRole('combobox').selectOption('room');
    await button(page.getByRole('dialog'), 'Change').click();
    await sees(page, 'Ajar');
    await sees(row(page, 'Interval'), 'The site Oslo');
  });

  test('a form says when no device has the property, and holds a value to its range', async () => {
    const page = await dashboard.open('/fleet?type=room');
    await row(page, 'room:typed').getByRole('checkbox').check();
    await button(page, 'Desired value').click();
    const dialog = page.getByRole('dialog');
    await fillIn(dialog, { Feature: 'confg', Property: 'interval' });
    await sees(dialog, /Did you mean config\/interval\?/);
    await fillIn(dialog, { Feature: 'config', Value: '99999' });
    await sees(dialog, 'A number. 1 to 600 s');
    expect(await dialog.getByRole('spinbutton').evaluate((input) => input.validity.rangeOverflow)).toBe(true);
  });
});
