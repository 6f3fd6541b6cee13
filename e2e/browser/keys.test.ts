import { readFileSync } from 'node:fs';
import { connectDevice } from '@twinseal/device';
import { describe, expect, onTestFinished, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import {
  button,
  downloadOf,
  expectAccessible,
  fillIn,
  link,
  panel,
  sees,
  setUpDashboard,
  submitDialog,
} from './dashboard.ts';
import { startDevice } from './devices.ts';

describe.runIf(needsBrowser())('keys', () => {
  const dashboard = setUpDashboard();

  async function expectToWork(path: string, passphrase?: string) {
    const device = await connectDevice(path, { passphrase });
    onTestFinished(() => device.close());
    await device.report({ climate: { temperature: 5 } });
    await device.flush();
    expect(device.online).toBe(true);
  }

  test('a key is rotated, scheduled, revoked and re-issued', async () => {
    const device = await startDevice(dashboard.server, 'vault:door');
    const page = await dashboard.open('/devices/vault:door/key');
    const status = panel(page, 'Key');
    await submitDialog(button(page, 'Rotate now'));
    await sees(status, /^2$/);
    expect(device.keyVersion).toBe(2);
    await submitDialog(button(page, 'Set a schedule'), { Days: '30' });
    await sees(status, 'Every 30 days');
    await expectAccessible(page);

    await submitDialog(button(page, 'Revoke'));
    await sees(status, 'Revoked');
    expect(await button(page, 'Download bundle').count()).toBe(0);
    await device.close();
    await expectToWork(await downloadOf(page, () => submitDialog(button(page, 'Re-issue'))));
    await sees(status, 'Active');
  });

  test('an AES device gets a bundle that is locked with a passphrase', async () => {
    const page = await dashboard.open('/register');
    await fillIn(page, { 'Thing ID': 'vault:aes', Cipher: 'aes-128-gcm' });
    const open = JSON.parse(
      readFileSync(
        await downloadOf(page, () => button(page, 'Register and download bundle').click()),
        'utf8',
      ),
    );
    expect(open.suite).toBe('aes-128-gcm');
    const locked = await downloadOf(page, () =>
      submitDialog(button(page, 'Download bundle'), { Passphrase: 'correct horse' }),
    );
    expect(readFileSync(locked, 'utf8')).not.toContain(open.key);
    await expectToWork(locked, 'correct horse');
    await sees(page, 'The first message has arrived');
  });

  test('a fleet rotates in stages with progress, and the master key changes', async () => {
    const devices = await Promise.all(
      [1, 2, 3].map((number) => startDevice(dashboard.server, `stage:d${number}`)),
    );
    const page = await dashboard.open('/keys');
    await submitDialog(button(page, 'Start a rotation'), {
      'Search words': 'stage',
      'Devices in a stage': '2',
    });
    await sees(page, '3 of 3 keys rotated');
    await sees(page, 'Stage 2 of 2');
    expect(devices.map(({ keyVersion }) => keyVersion)).toEqual([2, 2, 2]);
    await expectAccessible(page);

    const fingerprint = () => panel(page, 'Master key').locator('code').textContent();
    const before = await fingerprint();
    await submitDialog(button(page, 'Change'));
    await expect.poll(fingerprint).not.toBe(before);
  });

  test('a group deals its seed to members that join, and takes it from those that leave', async () => {
    const station = await startDevice(dashboard.server, 'field:station');
    const display = await startDevice(dashboard.server, 'field:display');
    const page = await dashboard.open('/groups');
    await submitDialog(button(page, 'Create a group'), { Name: 'airfield', Members: 'field:station' });
    await submitDialog(button(page, 'Add a member'), { 'Thing ID': 'field:display' });
    await sees(panel(page, 'airfield'), '2 members');
    await expect.poll(() => [station.groups, display.groups]).toEqual([['airfield'], ['airfield']]);
    await expectAccessible(page);
    await button(page, 'Remove field:display').click();
    await sees(panel(page, 'airfield'), 'number 3');
    await expect.poll(() => display.groups).toEqual([]);
    await submitDialog(button(page, 'Delete airfield'));
    await sees(page, 'No groups yet');
  });

  test('a legacy device with a fixed nonce carries a warning on its page', async () => {
    const page = await dashboard.open('/register/legacy');
    await fillIn(page, {
      'Thing ID': 'ut-sensors:esp01',
      Key: 'ab'.repeat(16),
      'Fixed nonce': 'cd'.repeat(16),
      'Fields that go': 't = climate/temperature',
    });
    await button(page, 'Import the device').click();
    await link(page, 'Open the device').click();
    await link(page, 'Key').click();
    await sees(page, 'A legacy device with a fixed nonce');
    await sees(page, /replay/i);
    await expectAccessible(page);
    expect(
      (await dashboard.server.admin.get('/api/fleet/legacy-devices/ut-sensors:esp01')).body.mapping,
    ).toEqual({ t: 'climate/temperature' });
  });
});
