import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import {
  button,
  expectAccessible,
  fillIn,
  link,
  panel,
  row,
  sees,
  setUpDashboard,
  submitDialog,
} from './dashboard.ts';
import { raiseMalformed, startDevice } from './devices.ts';

describe.runIf(needsBrowser())('security and alerts', () => {
  const dashboard = setUpDashboard();

  test('events arrive live and grouped, can be filtered, and are acknowledged', async () => {
    const page = await dashboard.open('/security');
    await sees(page, 'Nothing has been refused');
    await raiseMalformed(dashboard.server, 'gate:east', 3);
    await raiseMalformed(dashboard.server, 'gate:west');
    const east = page.getByRole('listitem').filter({ hasText: 'gate:east' });
    for (const words of ['3 times', 'Likely cause', 'Next step']) await sees(east, words);
    await expectAccessible(page);

    await button(east, 'Acknowledge').click();
    await sees(east, 'acknowledged by');
    await fillIn(page, { Show: 'open' });
    await sees(page, 'gate:west');
    expect(await east.count()).toBe(0);
    await fillIn(page, { Kind: 'clone' });
    await sees(page, 'No such events');
  });

  test('the audit log shows who downloaded a bundle', async () => {
    await dashboard.server.register('gate:audited');
    await dashboard.server.admin.get('/api/fleet/devices/gate:audited/bundle');
    const page = await dashboard.open('/security/audit');
    await fillIn(page, { Action: 'bundle', 'Thing ID': 'gate:audited' });
    await sees(row(page, 'bundle.download'), 'local:admin');
    await expect.poll(() => page.getByRole('row').count()).toBe(2);
  });

  test('the drill shows five frames refused', async () => {
    const page = await dashboard.open('/security/drill');
    await button(page, 'Run the drill').click();
    await sees(page, 'Every attack was refused.');
    expect(await page.getByText(/^Refused by the/).count()).toBe(5);
    await page.reload();
    await sees(panel(page, 'The twin before and after'), 'Unchanged');
    await expectAccessible(page);

    const events = await dashboard.open('/security/drill');
    await events.getByRole('link', { name: "See the drill's events" }).click();
    await sees(events, /^Replayed frame 1 time Drill$/);
    expect(await button(events, 'Acknowledge').count()).toBe(0);
  });

  test('a threshold rule fires, reaches its webhook, is acknowledged, and resolves past its hysteresis', async () => {
    const deliveries: string[] = [];
    const receiver = createServer(async (request, response) => {
      deliveries.push(await text(request));
      response.end();
    }).listen(0, '127.0.0.1');
    await once(receiver, 'listening');
    onTestFinished(() => void receiver.close());
    const device = await startDevice(dashboard.server, 'airfield:mast');

    const page = await dashboard.open('/alerts/webhooks');
    const dialog = await submitDialog(button(page, 'Add a webhook'), {
      Name: 'Tower',
      Address: `http://127.0.0.1:${receiver.address().port}/hook`,
    });
    await button(dialog, 'Done').click();
    await button(page, 'Send a test').click();
    await sees(page, 'Delivered');
    await link(page, 'Rules').click();
    await submitDialog(button(page, 'Add a rule'), {
      Name: 'Too windy to fly',
      Feature: 'wind',
      Property: 'speed',
      Limit: '12',
      Hysteresis: '2',
      Webhook: 'Tower',
    });
    await sees(row(page, 'Too windy to fly'), 'wind/speed above 12, until it is 2 back');

    await link(page, 'Current').click();
    await device.report({ wind: { speed: 15 } });
    await sees(panel(page, 'Alerts firing'), 'Too windy to fly');
    await expect.poll(() => deliveries.join()).toContain('Too windy to fly');
    await expectAccessible(page);
    await device.report({ wind: { speed: 11 } });
    await device.flush();
    await button(page, 'Acknowledge').click();
    await sees(panel(page, 'Alerts firing'), 'acknowledged by');
    await device.report({ wind: { speed: 9 } });
    await sees(panel(page, 'Resolved'), 'Too windy to fly');
  });

  test('rules on silence and on security events fire, and can be edited and deleted', async () => {
    await (await startDevice(dashboard.server, 'airfield:quiet')).report({ wind: { speed: 1 } });
    await raiseMalformed(dashboard.server, 'airfield:noisy');
    const page = await dashboard.open('/alerts/rules');
    await submitDialog(button(page, 'Add a rule'), {
      Name: 'Gone quiet',
      'Fires when': 'silence',
      'Silent for': '1',
      'Only this thing': 'airfield:quiet',
    });
    await submitDialog(button(page, 'Add a rule'), { Name: 'Tampering', 'Fires when': 'security' });
    await link(page, 'Current').click();
    await sees(panel(page, 'Alerts firing'), 'Gone quiet');
    await sees(panel(page, 'Alerts firing'), 'airfield:noisy');

    await link(page, 'Rules').click();
    await button(page, 'Edit Gone quiet').click();
    await expectAccessible(page);
    await page.getByLabel('Enabled').uncheck();
    await button(page, 'Save').click();
    await sees(row(page, 'Silent for 1 s'), 'Paused');
    await submitDialog(button(page, 'Delete Tampering'));
    await row(page, 'Tampering').waitFor({ state: 'detached' });
  });
});
