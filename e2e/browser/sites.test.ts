import { describe, expect, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import { ADMIN_PASSWORD, twinseal } from '../support/server.ts';
import {
  button,
  downloadOf,
  expectAccessible,
  fillIn,
  link,
  row,
  sees,
  setUpDashboard,
  submitDialog,
} from './dashboard.ts';

describe.runIf(needsBrowser())('sites', () => {
  const dashboard = setUpDashboard();

  test('a manager is given one site, and sees what is imported or moved there', async () => {
    const { server } = dashboard;
    await server.addUser('kim');
    const added = twinseal(['site', 'add', 'norway', '--name', 'Norway', '--url', server.url], {
      TWINSEAL_PASSWORD: ADMIN_PASSWORD,
    });
    expect(await added.exited).toBe(0);
    const page = await dashboard.open('/sites');
    await submitDialog(button(page, 'Add a site'), {
      ID: 'oslo',
      Name: 'Oslo store',
      'Lies within': 'norway',
      'Time zone': 'Europe/Oslo',
    });
    await link(page, 'Oslo store').click();
    await submitDialog(button(page, 'Add a member'), { 'User name': 'kim', Role: 'operator' });
    await sees(row(page, 'kim'), 'Operator');
    await expectAccessible(page);

    const other = await dashboard.open('/register/file');
    const buffer = Buffer.from('thingId,store\ncold:1,oslo store\ncold:2,\ncold:3,\n');
    await other
      .getByLabel('Choose a CSV file')
      .setInputFiles({ name: 'cold.csv', mimeType: 'text/csv', buffer });
    await sees(other, 'Preview');
    await fillIn(other, { 'Column that names': 'store' });
    await sees(other, 'Goes to site');
    await downloadOf(other, () => button(other, 'Register 3 devices and download bundles').click());
    await link(other, 'Fleet').click();
    await other.getByLabel('Select cold:2').check();
    await submitDialog(button(other, 'Move to a site'), { Site: 'oslo' });
    await sees(other, 'Succeeded 1 device');
    await link(other, 'Overview').click();
    await other.getByLabel('Site', { exact: true }).selectOption('norway');
    await sees(other, '0 of 2 devices reporting.');
    await other.getByRole('link', { name: /^Devices/ }).click();
    await sees(other, /^2 devices$/);

    const theirs = await dashboard.open('/fleet', 'kim');
    await sees(theirs, /^2 devices$/);
    await theirs.goto('/devices/cold:1/access');
    await sees(theirs, 'Oslo store. The members there can reach it.');
  });

  test('pointing a device to a policy that would drop its readings warns first, and then shows', async () => {
    await dashboard.server.register('lone:1');
    await dashboard.server.admin.put('/api/2/things/lone:shared', {});
    const page = await dashboard.open('/devices/lone:1/twin');
    await button(page, 'Edit').click();
    await page.getByLabel('Twin JSON').fill('{"thingId": "lone:1", "policyId": "lone:shared"}');
    await button(page, 'Save').click();
    await sees(page, 'The device could no longer write');
    await button(page, 'Save anyway').click();
    await sees(page, 'Readings dropped');
  });
});
