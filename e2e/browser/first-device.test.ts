import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectAsync } from 'mqtt';
import { describe, expect, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import { ROOT, run, until } from '../support/processes.ts';
import { ADMIN_PASSWORD, twinseal } from '../support/server.ts';
import { needs } from '../support/tools.ts';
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

const THING = 'greenhouse:north';
// Sooner than this, a copy is a harmless duplicate.
const REPLAY_AFTER_MS = 11_000;

describe.runIf(needsBrowser() && needs('cc'))('the first device', () => {
  const dashboard = setUpDashboard();

  test('is registered, runs the C firmware, obeys a command, and shrugs off bad frames', async () => {
    const { server } = dashboard;
    const page = await dashboard.open('/', null);
    await fillIn(page, { 'User name': 'admin', Password: ADMIN_PASSWORD });
    await expectAccessible(page);
    await button(page, 'Log in').click();

    await link(page, 'Register a device').click();
    await fillIn(page, { 'Thing ID': THING, 'Display name': 'North greenhouse' });
    expect(await page.getByLabel('Broker address').inputValue()).toBe(server.mqttUrl);
    await expectAccessible(page);
    const first = await downloadOf(page, () => button(page, 'Register and download bundle').click());
    expect(JSON.parse(readFileSync(first, 'utf8'))).toMatchObject({
      thingId: THING,
      broker: { url: server.mqttUrl },
    });

    await sees(page, 'Waiting for the first message');
    await sees(page, 'pnpm twinseal flash ~/Downloads/greenhouse-north.json');
    await sees(page, 'pnpm firmware:host ~/Downloads/greenhouse-north.json');
    await expectAccessible(page);
    const address = server.mqttUrl.replace('127.0.0.1', 'localhost');
    const path = await downloadOf(page, () =>
      submitDialog(button(page, 'Download bundle'), { 'Broker address': address }),
    );
    const { broker, handle } = JSON.parse(readFileSync(path, 'utf8'));
    expect(broker.url).toBe(address);

    const firmware = run('sh', [join(ROOT, 'firmware/run-host.sh'), path], { cwd: ROOT });
    await page.getByText('The first message has arrived').waitFor({ timeout: 120_000 });
    await link(page, 'Open the device').click();
    const captured = await until('a reading on the wire', async () => {
      const { body } = await server.admin.get(`/api/fleet/devices/${THING}/frames`);
      return body.items.find((frame) => frame.message === 'reading');
    });
    for (const name of ['Temperature', 'Humidity']) {
      const value = () => page.getByRole('meter', { name }).getAttribute('aria-valuenow');
      const before = await value();
      await expect.poll(value, { timeout: 60_000 }).not.toBe(before);
    }

    const led = page.getByRole('switch', { name: 'LED' });
    expect(await led.isChecked()).toBe(false);
    // Frozen, the device cannot answer, so the page has to rest at "Sent".
    firmware.child.kill('SIGSTOP');
    await led.press('Space');
    await sees(panel(page, 'Controls'), 'Waiting for its reply');
    expect(await led.isChecked()).toBe(false);
    firmware.child.kill('SIGCONT');
    await sees(panel(page, 'Controls'), 'Acknowledged');
    await expect.poll(() => led.isChecked()).toBe(true);
    await expectAccessible(page);

    await firmware.stop();
    await sleep(Math.max(500, captured.at + REPLAY_AFTER_MS - Date.now()));
    const twin = () => server.admin.get(`/api/2/things/${THING}?fields=features,_revision`);
    const before = (await twin()).body;
    const client = await connectAsync(server.mqttUrl, {
      username: broker.username,
      password: broker.password,
      clientId: `${handle}-000000`,
    });
    const frame = Buffer.from(captured.hex, 'hex');
    await client.publishAsync(captured.topic, frame);
    await sees(panel(page, 'Security'), /^replay · /);
    await client.publishAsync(
      captured.topic,
      Buffer.from(frame.map((byte, index) => (index === 20 ? byte ^ 1 : byte))),
    );
    await sees(panel(page, 'Security'), /^auth-failure · /);
    await client.endAsync();
    expect((await twin()).body).toEqual(before);
  });

  test('a wrong password, a bad id and a taken id each say why, and keep what was typed', async () => {
    dashboard.allowError(/status of (400|401|409)/);
    await dashboard.server.register('yard:taken');
    const page = await dashboard.open('/register', null);
    await fillIn(page, { 'User name': 'admin', Password: 'not the password' });
    await button(page, 'Log in').click();
    await sees(page.getByRole('alert'), /password/);
    await fillIn(page, { Password: ADMIN_PASSWORD });
    await button(page, 'Log in').click();

    for (const [thingId, cause] of [
      ['no colon', /namespace/],
      ['yard:taken', /already/],
    ] as const) {
      await fillIn(page, { 'Thing ID': thingId });
      await button(page, 'Register and download bundle').click();
      await sees(page.getByRole('alert'), cause);
      expect(await page.getByLabel('Thing ID').inputValue()).toBe(thingId);
    }
  });

  test('a lost stream shows a banner, and the page catches up after the restart', async () => {
    dashboard.allowError(/net::ERR_|status of 503/);
    const { server } = dashboard;
    const device = twinseal(['device', 'run', (await server.register('yard:pump')).path]);
    device.child.stdin.write('{"pump":{"pressure":1.25}}\n');
    const page = await dashboard.open('/devices/yard:pump');
    await sees(panel(page, 'Readings'), '1.25');

    await server.stop();
    await sees(page, 'Live updates are paused.');
    device.child.stdin.end('{"pump":{"pressure":2.75}}\n');
    await server.start();
    await sees(panel(page, 'Readings'), '2.75');
    expect(await page.getByText('Live updates are paused.').count()).toBe(0);
  });

  test('one click starts a demo fleet, labelled as simulated, and another removes it', async () => {
    const page = await dashboard.open('/');
    await button(page, 'Start a demo fleet').click();
    await sees(page, /A demo fleet of \d+ simulated devices is running/);
    await page.goto('/fleet?status=simulated');
    await sees(page.getByRole('table'), 'Online');
    await sees(page.getByRole('table'), 'simulated');

    await page.goto('/');
    await submitDialog(button(page, 'Remove the demo fleet'));
    await button(page, 'Start a demo fleet').waitFor();
    expect((await dashboard.server.admin.get('/api/fleet/devices?status=simulated')).body.total).toBe(0);
  });
});
