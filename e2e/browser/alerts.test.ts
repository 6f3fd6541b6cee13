import { describe, expect, test } from 'vitest';
import { startReceiver } from '../../apps/twin-server/test/outbound/receivers.ts';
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
import { startDevice } from './devices.ts';

describe.runIf(needsBrowser())('alerts that reach people and act', () => {
  const dashboard = setUpDashboard();
  const read = async (path: string) => (await dashboard.server.admin.get(`/api/fleet/${path}`)).body.items;

  test('a refused message shows as a dead letter and is sent again, and a channel names its rules before it goes', async () => {
    const slack = await startReceiver();
    const page = await dashboard.open('/alerts/channels');
    await submitDialog(button(page, 'Add a channel'), {
      Name: 'Night shift',
      Kind: 'Slack',
      Address: slack.url,
    });
    await button(page, 'Send a test').click();
    await sees(page, 'Delivered');

    slack.next.push([404]);
    const condition = { type: 'state', feature: 'door', property: 'open', test: 'is', value: true };
    const channelIds = [(await read('channels'))[0].id];
    await dashboard.server.admin.post('/api/fleet/alert-rules', { name: 'Door open', condition, channelIds });
    await dashboard.server.admin.put('/api/2/things/store:door', {
      features: { door: { properties: { open: true } } },
    });
    await sees(page, '1 dead letter');
    await button(page, 'Delete Night shift').click();
    await sees(page.getByRole('dialog'), 'Messages from the rule Door open');
    await button(page.getByRole('dialog'), 'Cancel').click();
    await button(page, 'Log').click();
    await sees(page.getByRole('table', { name: 'Dead letters' }), 'Warning: Door open on store:door');
    await expectAccessible(page);
    await button(page, 'Send again now').click();
    await expect.poll(() => slack.requests).toHaveLength(3);
  });

  test('a rule with an escalation and an action is made, and is the same after an edit that changes nothing', async () => {
    dashboard.allowError(/status of 400/);
    const page = await dashboard.open('/alerts/rules');
    await button(page, 'Add a rule').click();
    const dialog = page.getByRole('dialog');
    await fillIn(dialog, {
      Name: 'Too warm',
      Feature: 'freezer',
      Property: 'temp',
      Limit: '-10',
      'For at least': '90',
      'Only these': 'eq(',
    });
    await button(dialog, 'Add an escalation').click();
    await dialog.getByRole('group', { name: 'Also tell' }).getByLabel('Night shift').check();
    await button(dialog, 'Add an action').click();
    await fillIn(dialog, {
      Do: 'Set a desired value',
      'Desired feature': 'fan',
      'Desired property': 'on',
      'Desired value': 'true',
    });
    await dialog.locator('[type=submit]').click();
    await expect.poll(() => dialog.getByLabel('Only these').getAttribute('aria-invalid')).toBe('true');
    await fillIn(dialog, { 'Only these': '' });
    await dialog.locator('[type=submit]').click();
    await sees(row(page, 'Too warm'), 'freezer/temp above -10 for 1 min 30 s');

    const saved = (await read('alert-rules'))[1];
    expect(saved).toMatchObject({
      escalations: [{ afterSeconds: 900, channelIds: [expect.any(String)] }],
      actions: [{ type: 'desired', feature: 'fan', property: 'on', value: true, undo: true }],
    });
    await button(page, 'Edit Too warm').click();
    await sees(dialog, 'Also tell');
    await dialog.locator('[type=submit]').click();
    await dialog.waitFor({ state: 'hidden' });
    expect((await read('alert-rules'))[1]).toEqual(saved);
    await button(page, 'Edit Too warm').click();
    await sees(dialog, 'Also tell');
    await expectAccessible(page);
  });

  test('an alert shows its peak, action, note and snooze, and each firing stays', async () => {
    const device = await startDevice(dashboard.server, 'store:freezer');
    const condition = {
      type: 'threshold',
      feature: 'freezer',
      property: 'temp',
      direction: 'above',
      limit: 0,
    };
    const actions = [{ type: 'desired', feature: 'fan', property: 'on', value: true, undo: true }];
    await dashboard.server.admin.post('/api/fleet/alert-rules', { name: 'Thawing', condition, actions });
    for (const temp of [1, -18, 2, -18, 3, 7.25]) await device.report({ freezer: { temp } });

    const page = await dashboard.open('/alerts');
    const thawing = panel(page, 'Alerts firing').getByRole('listitem').filter({ hasText: 'Thawing' });
    await sees(thawing, 'peak 7.25');
    await sees(thawing, 'Done: set fan/on of store:freezer to true');
    await submitDialog(button(thawing, 'Add a note'), { Note: 'Technician called' });
    await sees(thawing, 'acknowledged by admin: Technician called');
    await link(page, 'Snoozes').click();
    await submitDialog(button(page, 'Add a snooze'), { Rule: 'Thawing', Note: 'Repair' });
    await sees(row(page, 'Thawing'), 'admin: Repair');
    await link(page, 'Current').click();
    await sees(thawing, 'snoozed until');
    await expect.poll(() => panel(page, 'Resolved').getByRole('listitem').count()).toBe(2);
    await expectAccessible(page);
  });
});
