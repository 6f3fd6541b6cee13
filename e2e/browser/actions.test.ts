import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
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

describe.runIf(needsBrowser())('actions and forms', () => {
  const dashboard = setUpDashboard();
  const get = async (path: string) => (await dashboard.server.admin.get(path)).body;

  /** A double click as a hand makes it, with the second press after the first has had its effect. */
  async function slowDoubleClick(target, between: () => Promise<unknown>) {
    const { mouse } = target.page();
    await target.click();
    await between();
    await mouse.down({ clickCount: 2 });
    await mouse.up({ clickCount: 2 });
  }

  test('a command runs once after a double click or a lost answer, and keeps every digit', async () => {
    dashboard.allowError(/ERR_FAILED/);
    const received = [];
    await startDevice(dashboard.server, 'once:lamp', {
      onCommand: ({ payload }) => void received.push(payload),
    });
    const page = await dashboard.open('/devices/once:lamp');
    await page.getByRole('spinbutton', { name: 'Level' }).fill('1');
    await slowDoubleClick(button(page, 'Send Dim'), () => sees(panel(page, 'Controls'), 'Acknowledged'));
    await page.getByRole('spinbutton', { name: 'Level' }).fill('2');
    await button(page, 'Send Dim').dblclick();
    await expect.poll(() => received).toContainEqual({ level: 2 });

    await link(page, 'Commands').click();
    await sees(page, '{"level":2}');
    let isLost = false;
    await page.route('**/api/**/commands', async (route) => {
      if (isLost || route.request().method() !== 'POST') return route.fallback();
      isLost = true;
      await route.fetch();
      await route.abort();
    });
    const dialog = await submitDialog(button(page, 'Send a command'), {
      Command: 'find',
      Payload: '{"id":9007199254740993}',
    });
    await sees(dialog, 'It may have been done.');
    await button(dialog, 'Send').click();
    await dialog.waitFor({ state: 'hidden' });
    await sees(row(page, '9007199254740993'), 'Acknowledged');
    expect((await get('/api/fleet/devices/once:lamp/commands')).items).toHaveLength(3);
    expect(received).toEqual([{ level: 1 }, { level: 2 }, { id: 9007199254740993n }]);
  });

  test('a double click removes one member, and dialogs name what goes too', async () => {
    const members = ['yard:a', 'yard:b', 'yard:c'];
    for (const thingId of members) await dashboard.server.register(thingId);
    await dashboard.server.admin.post('/api/fleet/groups', { name: 'courtyard', members });
    const page = await dashboard.open('/groups');
    await slowDoubleClick(button(page, 'Remove yard:a'), () => sees(page, '2 members'));

    await link(page, 'yard:b').click();
    await link(page, 'Key').click();
    await button(page, 'Revoke').click();
    await sees(page.getByRole('dialog'), 'Its place in the group courtyard');
    await button(page, 'Cancel').click();
    await link(page, 'Twin').click();
    await button(page, 'Delete').click();
    await sees(page.getByRole('dialog'), 'The history of all its readings');
    await expectAccessible(page);
    expect((await get('/api/fleet/groups/courtyard')).members).toEqual(['yard:b', 'yard:c']);
  });

  test('a twin is saved while readings outrun the round trip, and an edit is never lost or dropped', async () => {
    const { admin } = dashboard.server;
    const device = await startDevice(dashboard.server, 'edit:busy', {}, { floor: 1 });
    let temperature = 0;
    const reporting = setInterval(() => void device.report({ climate: { temperature: temperature++ } }), 50);
    onTestFinished(() => clearInterval(reporting));
    const page = await dashboard.open('/devices/edit:busy/twin');
    await page.route('**/api/2/things/**', (route) => sleep(150).then(() => route.fallback()));
    const editor = page.getByLabel('Twin JSON');
    const replace = async (from: string, to: string) =>
      editor.fill((await editor.inputValue()).replace(from, to));

    await button(page, 'Edit').click();
    await replace('"floor": 1', '"floor": 2');
    await link(page, 'Live').click();
    await link(page, 'Twin').click();
    await replace('"thingId"', '"colour": "red", "thingId"');
    await button(page, 'Save').click();
    await sees(page, 'A twin has no "colour".');
    await replace('"colour": "red", ', '');
    await button(page, 'Save').click();
    await sees(page.getByRole('figure'), '"floor": 2');

    await button(page, 'Edit').click();
    await replace('"floor": 2', '"floor": 3');
    await admin.put('/api/2/things/edit:busy/attributes/floor', 70);
    await button(page, 'Save').click();
    await sees(row(page, '/attributes/floor'), '70');
    // This change comes between the editor's last look and its write.
    dashboard.allowError(/status of 412/);
    await page.route(/condition=/, (route) =>
      admin.put('/api/2/things/edit:busy/attributes/floor', 80).then(() => route.fallback()),
    );
    await button(page, 'Overwrite with mine').click();
    await sees(row(page, '/attributes/floor'), '80');
    expect(await get('/api/2/things/edit:busy/attributes/floor')).toBe(80);
  });

  test('a refusal stands beside its field in plain words, and the shown command names the saved file', async () => {
    dashboard.allowError(/status of 40[01]/);
    const login = await dashboard.open('/', null);
    await fillIn(login, { 'User name': 'admin', Password: 'wrong' });
    await button(login, 'Log in').click();
    expect(await login.getByRole('alert').textContent()).toBe('The user name or the password is wrong.');

    const page = await dashboard.open('/register');
    const problemOf = async (label: RegExp) => {
      const input = page.getByLabel(label).and(page.locator('[aria-invalid=true]:focus'));
      return page.locator(`[id="${await input.getAttribute('aria-errormessage')}"]`).textContent();
    };
    const submit = button(page, 'Register and download bundle');
    await fillIn(page, { 'Thing ID': 'kitchen' });
    await submit.click();
    expect(await problemOf(/^Thing ID/)).toContain('such as greenhouse:north');
    await fillIn(page, { 'Thing ID': 'dom:кухня' });
    expect(await page.getByRole('alert').count()).toBe(0);
    const file = basename(await downloadOf(page, () => submit.click()));
    expect(file).toMatch(/^dom-кухня\./);
    await sees(page, `firmware:host ~/Downloads/${file}`);

    await link(page, 'Groups').click();
    await submitDialog(button(page, 'Create a group'), { Name: 'two words' });
    expect(await problemOf(/^Name/)).toMatch(/^Up to 32 letters/);
    await expectAccessible(page);
  });

  test('a legacy device with a bundle too has the controls of both keys', async () => {
    const { server } = dashboard;
    const legacy = { thingId: 'old:both', key: '00'.repeat(16), variant: 'ascon-128' };
    expect((await server.admin.post('/api/fleet/legacy-devices', legacy)).status).toBe(201);
    await server.register('old:both');
    const page = await dashboard.open('/devices/old:both/key');
    for (const name of ['Erase the key', 'Download bundle', 'Rotate now']) await button(page, name).waitFor();
    await button(page, 'Revoke').click();
    await sees(page.getByRole('dialog'), 'Its imported legacy key');
  });

  test('a tab first opened during a restart comes back by itself', async () => {
    dashboard.allowError(/ERR_|Failed to fetch|Unable to preload|status of 503/);
    const page = await dashboard.open('/devices/once:lamp');
    await sees(page, 'Readings');
    await dashboard.server.stop();
    await link(page, 'History').click();
    await sees(page, 'This part could not be fetched.');
    await dashboard.server.start();
    await link(page, 'Temperature as CSV').waitFor();
  });
});
