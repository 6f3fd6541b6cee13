import { readFileSync } from 'node:fs';
import { connectDevice } from '@twinseal/device';
import { describe, expect, onTestFinished, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import {
  button,
  downloadOf,
  expectAccessible,
  link,
  PHONE,
  panel,
  row,
  sees,
  setUpDashboard,
  submitDialog,
} from './dashboard.ts';

describe.runIf(needsBrowser())('jobs', () => {
  const dashboard = setUpDashboard();

  async function openSelection(q: string) {
    const page = await dashboard.open(`/fleet?q=${q}`);
    await page.getByLabel('Select all that match').check();
    return page;
  }

  test('a command and a setting that the demo fleet refuses are shown as failed', async () => {
    await dashboard.server.admin.post('/api/fleet/demo');
    await expect
      .poll(async () => (await dashboard.server.admin.get('/api/fleet/devices?status=online')).body.total)
      .toBe(8);
    const page = await openSelection('demo');
    await submitDialog(button(page, 'Command'), { Command: 'ledd' });
    await sees(page, 'Failed 8 devices');
    await sees(row(page, 'Greenhouse'), 'The device does not know this command.');
    await expectAccessible(page);

    // The form would hold this value to its declared range.
    const action = { type: 'desired', feature: 'config', property: 'interval', value: 99_999 };
    const { body } = await dashboard.server.admin.post('/api/fleet/bulk', { select: { q: 'demo' }, action });
    const other = await dashboard.open(`/jobs/${body.jobId}`);
    await sees(other, 'Failed 8 devices');
    await sees(row(other, 'Office'), 'The device refused the value.');
    await dashboard.server.admin.delete('/api/fleet/demo');
  });

  test('a job is filtered, outlasts a crash, and is cancelled and retried', async () => {
    dashboard.allowError(/net::ERR_/);
    const { server } = dashboard;
    const [near, far] = [await server.register('yard:near'), await server.register('yard:far')];
    async function connect(path: string) {
      const device = await connectDevice(path, { onDesired: () => undefined });
      onTestFinished(() => device.close());
    }
    await connect(near.path);
    const page = await openSelection('yard');
    await submitDialog(button(page, 'Desired value'), {
      Feature: 'config',
      Property: 'interval',
      Value: '5',
    });
    await button(page, 'Accepted 1').waitFor();
    await button(page, 'Waiting 1').click();
    await server.restart('SIGKILL');
    await page.reload();
    await sees(page, 'Running 2 devices');
    expect(await panel(page, 'Devices').getByRole('link').allTextContents()).toEqual(['yard:far']);

    await submitDialog(button(page, 'Cancel the rest'));
    await sees(page, 'Cancelled 2 devices');
    await sees(page, 'No device has this outcome');
    await submitDialog(button(page, 'Retry the failed'));
    await sees(page, 'Running 2 devices');
    await connect(far.path);
    await sees(page, 'Succeeded 2 devices');

    const phone = await dashboard.open('/jobs', 'admin', PHONE);
    await sees(phone, '2 accepted');
    await expectAccessible(phone);
    await link(page, 'Jobs').first().click();
    await sees(page, '2 accepted');
  });

  test('a rotation of an absent device is not called finished, and bundles come again', async () => {
    const { bundle } = await dashboard.server.register('attic:1');
    const page = await dashboard.open('/keys');
    await submitDialog(button(page, 'Start a rotation'), { 'Search words': 'attic' });
    await sees(page, 'Waiting for 1 device');
    await link(page, '0 of 1 key rotated').click();
    await sees(page, 'Running 1 device');
    const ofJob = await downloadOf(page, () => button(page, 'Download bundles').click());

    const fleet = await openSelection('attic');
    const ofSelection = await downloadOf(fleet, () => submitDialog(button(fleet, 'Bundles')));
    await sees(fleet, 'Saved an archive of 1 key bundle.');
    for (const archive of [ofJob, ofSelection]) expect(readFileSync(archive, 'latin1')).toContain(bundle.key);
  });
});
