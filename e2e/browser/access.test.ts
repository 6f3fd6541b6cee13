import { describe, expect, test } from 'vitest';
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

describe.runIf(needsBrowser())('access', () => {
  const dashboard = setUpDashboard();

  test('a user is added, promoted and removed, which ends their open page', async () => {
    dashboard.allowError(/status of 401|net::ERR_/);
    const page = await dashboard.open('/access');
    await submitDialog(button(page, 'Add a user'), { 'User name': 'alice', Password: 'alice-password' });
    await sees(row(page, 'alice'), 'Viewer');
    await submitDialog(button(page, 'Edit alice'), { Role: 'operator' });
    await sees(row(page, 'alice'), 'Operator');

    const hers = await dashboard.open('/account', 'alice');
    await sees(hers, 'local:alice');
    await link(hers, 'Jobs').waitFor();
    await submitDialog(button(page, 'Edit alice'), { Role: 'viewer' });
    await link(hers, 'Jobs').waitFor({ state: 'detached' });
    await submitDialog(button(page, 'Remove alice'));
    await button(hers, 'Log in').waitFor();
  });

  test('a user changes their password and logs out', async () => {
    await dashboard.server.addUser('bob', 'operator');
    const page = await dashboard.open('/account', 'bob');
    const dialog = await submitDialog(button(page, 'Change password'), {
      'Current password': 'bob-password',
      'New password': 'a better password',
    });
    await button(dialog, 'Done').click();
    await button(page, 'Log out').click();
    await fillIn(page, { 'User name': 'bob', Password: 'a better password' });
    await button(page, 'Log in').click();
    await sees(page, 'local:bob');
  });

  test('a token is shown once, works, and is revoked', async () => {
    const page = await dashboard.open('/access/tokens');
    const dialog = await submitDialog(button(page, 'Create a token'), { Purpose: 'Export' });
    await button(dialog, 'Copy the token').waitFor();
    const token = await dialog.locator('code').last().textContent();
    const status = async () =>
      (await dashboard.server.admin.get('/api/fleet/me', { authorization: `Bearer ${token}` })).status;
    expect(await status()).toBe(200);
    await button(dialog, 'Done').click();
    await submitDialog(button(page, 'Revoke Export'));
    await sees(page, 'No tokens');
    expect(await status()).toBe(401);
    expect(await page.content()).not.toContain(token);
  });

  test('the policy editor changes what a user sees, answers for it, and notices a rival edit', async () => {
    dashboard.allowError(/status of 412/);
    const { server } = dashboard;
    await server.addUser('guest');
    const device = await startDevice(server, 'home:hall');
    await device.report({ climate: { temperature: 19 }, alarm: { code: 4711 } });
    await device.flush();
    const page = await dashboard.open('/access/policies');
    await fillIn(page, { 'Thing ID': 'home:hall' });
    await button(page, 'Open').click();
    await fillIn(page, { 'User to check': 'guest' });
    await button(page, 'Check').click();
    await sees(page, 'guest cannot see that this thing exists.');

    await submitDialog(button(page, 'Add an entry'), {
      Label: 'guests',
      Subjects: 'local:guest',
      'Path 1': 'thing:/features/climate',
      'Read 1': 'grant',
    });
    await sees(row(page, 'The twin'), 'In part');
    await page.getByText('The twin as guest sees it').click();
    expect(await page.getByRole('figure').textContent()).toMatch(/^(?!.*4711).*temperature/s);

    await button(page, 'Edit guests').click();
    await expectAccessible(page);
    await server.admin.delete('/api/2/policies/home:hall/entries/guests');
    await button(page, 'Save').click();
    await sees(page.getByRole('dialog'), 'Someone else changed this policy meanwhile.');
    expect((await server.admin.get('/api/2/policies/home:hall/entries/guests')).status).toBe(404);
    await button(page, 'Cancel').click();
    await button(page, 'Edit guests').waitFor({ state: 'detached' });
  });

  test('one dialog lets a new vendor see one feature, until the access is ended', async () => {
    const device = await startDevice(dashboard.server, 'home:boiler');
    await device.report({ climate: { temperature: 55 }, billing: { account: 'NL00-SECRET' } });
    await device.flush();
    const page = await dashboard.open('/devices/home:boiler/access');
    await button(page, 'Give a vendor access').click();
    await fillIn(page.getByRole('dialog'), { 'User name': 'acme', Password: 'acme-password' });
    await page.getByRole('checkbox', { name: 'climate' }).check();
    await button(page, 'Give access').click();
    await sees(row(panel(page, 'Vendor access'), 'acme'), 'Read climate');

    const theirs = await dashboard.open('/fleet', 'acme');
    await sees(theirs, /^1 device$/);
    await link(theirs, 'home:boiler').click();
    expect(await theirs.getByRole('meter', { name: 'Temperature' }).getAttribute('aria-valuenow')).toBe('55');
    for (const tab of await theirs.getByRole('navigation', { name: 'Device' }).getByRole('link').all()) {
      await tab.click();
      await expect.poll(() => theirs.getByRole('progressbar').count()).toBe(0);
      expect(await theirs.content()).not.toContain('SECRET');
      expect(await theirs.getByRole('alert').allTextContents()).toEqual([]);
    }
    await link(theirs, 'Live').click();
    // Their stream is cut, and the page reads the device again as it reconnects.
    dashboard.allowError(/status of 404.*boiler(\/commands)?$/);
    await submitDialog(button(page, 'End access of acme'));
    await sees(theirs, 'There is no such device, or you may not see it.');
  });

  test('a vendor who may write gets the controls of their feature, and cannot register', async () => {
    const heard: string[] = [];
    const device = await startDevice(dashboard.server, 'home:pump', {
      declarations: [
        { command: 'prime', label: 'Prime', shows: 'motor/primed' },
        { command: 'unlock', label: 'Unlock', shows: 'door/open' },
      ],
      onCommand: ({ subject, feature }) => void heard.push(`${feature} ${subject}`),
    });
    await device.report({ motor: { primed: false }, door: { open: false } });
    await device.flush();
    const page = await dashboard.open('/devices/home:pump/access');
    await button(page, 'Give a vendor access').click();
    await fillIn(page.getByRole('dialog'), { 'User name': 'fixit', Password: 'fixit-password' });
    await page.getByRole('checkbox', { name: 'motor' }).check();
    await page.getByRole('checkbox', { name: /also change/ }).check();
    await button(page, 'Give access').click();
    await sees(row(page, 'fixit'), 'Read and change motor');

    const theirs = await dashboard.open('/devices/home:pump', 'fixit');
    await button(theirs, 'Send Prime').click();
    await sees(panel(theirs, 'Controls'), 'Acknowledged');
    expect(await button(theirs, 'Send Unlock').count()).toBe(0);
    await link(theirs, 'Commands').click();
    await submitDialog(button(theirs, 'Send a command'), { Command: 'flush' });
    await sees(row(theirs, 'flush'), 'Acknowledged');
    expect(heard).toEqual(['motor prime', 'motor flush']);
    await theirs.goto('/register');
    await theirs.waitForURL('**/fleet');
  });

  test('locking the admins out takes a second look, and an admin finds the way back', async () => {
    const olga = await dashboard.server.addUser('olga', 'operator');
    await olga.post('/api/fleet/devices', { thingId: 'home:safe' });
    const hers = await dashboard.open('/devices/home:safe/access', 'olga');
    const dialog = await submitDialog(button(hers, 'Remove operators'));
    await sees(dialog, 'No admin could manage this thing');
    expect((await dashboard.server.admin.get('/api/2/things/home:safe')).status).toBe(200);
    await expectAccessible(hers);
    await dialog.getByLabel('Do it anyway').check();
    await button(dialog, 'Remove').click();
    await button(hers, 'Edit operators').waitFor({ state: 'detached' });

    const page = await dashboard.open('/access/lockouts');
    await submitDialog(button(page, 'Recover home:safe'));
    await button(page, 'Edit admins').waitFor();
  });

  test('an admin who leaves the key holders can return', async () => {
    await dashboard.server.register('home:keys');
    const page = await dashboard.open('/devices/home:keys/key');
    await submitDialog(button(page, 'Key holders'), { 'Key holders': 'local:someone' });
    await sees(page, 'You are not one of its key holders.');
    await submitDialog(button(page, 'Key holders'), { 'Key holders': 'role:admin' });
    await button(page, 'Download bundle').waitFor();
  });
});
