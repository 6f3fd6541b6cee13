import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import { button, expectAccessible, link, PHONE, sees, settled, setUpDashboard } from './dashboard.ts';
import { raiseMalformed, startDevice } from './devices.ts';

const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';
const SHARED = [
  '/',
  '/fleet',
  '/boards/overview',
  '/map',
  '/groups',
  '/jobs',
  '/sites',
  '/reports',
  '/access/lockouts',
  '/alerts',
  '/alerts/rules',
  '/alerts/snoozes',
  '/security',
  '/keys',
  '/access/tokens',
  '/access/policies',
  '/account',
];
const FOR_ADMINS = [
  '/register',
  '/register/file',
  '/register/legacy',
  '/alerts/channels',
  '/alerts/webhooks',
  '/security/audit',
  '/security/drill',
  '/access',
];
const deviceTabs = (thingId: string) =>
  ['', '/history', '/commands', '/twin', '/key', '/broker', '/security', '/access', '/connect'].map(
    (tab) => `/devices/${thingId}${tab}`,
  );

/** Moves as a link does, which is much quicker than loading the page again. */
async function visit(page: Page, path: string): Promise<void> {
  await page.evaluate(`history.pushState(null, '', '/nowhere')`);
  await sees(page, 'Page not found');
  await page.evaluate(`history.pushState(null, '', ${JSON.stringify(path)})`);
  await page.getByText('Page not found').waitFor({ state: 'detached' });
  await settled(page);
}

describe.runIf(needsBrowser())('every page', () => {
  const dashboard = setUpDashboard();

  /** A device in a group, with an alert, an event and markup wherever a user or a device can write. */
  async function furnish(thingId: string) {
    const { server } = dashboard;
    const declarations = [
      { feature: 'wind', property: 'speed', label: MARKUP, unit: '<i>', min: 0, max: 40 },
      { feature: 'config', property: 'mode', type: 'string', writable: true },
      { command: 'say', label: MARKUP, parameters: { words: 'string' } },
    ];
    const device = await startDevice(
      server,
      thingId,
      { declarations, onCommand: () => ({ status: 500, payload: MARKUP }) },
      { name: MARKUP },
    );
    const condition = {
      type: 'threshold',
      feature: 'wind',
      property: 'speed',
      direction: 'above',
      limit: 12,
    };
    await server.admin.post('/api/fleet/alert-rules', { name: MARKUP, condition, thingId });
    await server.admin.post('/api/fleet/groups', { name: thingId.replace(':', '-'), members: [thingId] });
    await server.admin.post('/api/fleet/tokens', { label: MARKUP });
    await server.admin.post(`/api/fleet/devices/${thingId}/commands`, { subject: 'say', payload: MARKUP });
    await raiseMalformed(server, `${thingId}-noisy`);
    await device.report({
      wind: { speed: 20 },
      config: { mode: MARKUP },
      location: { latitude: 52, longitude: 6 },
    });
    await device.flush();
  }

  test('is accessible while empty, in the light theme', async () => {
    const page = await dashboard.open('/');
    await sees(page, 'No devices yet');
    for (const path of [...SHARED, ...FOR_ADMINS, '/lab']) {
      await visit(page, path);
      await expectAccessible(page);
    }
  });

  test('is accessible when full, on a phone in the dark theme, and markup stays text', async () => {
    await furnish('mast:one');
    const page = await dashboard.open('/', 'admin', { ...PHONE, colorScheme: 'dark' });
    const showing: string[] = [];
    for (const path of [...SHARED, '/access', '/security/audit', ...deviceTabs('mast:one')]) {
      await visit(page, path);
      await expectAccessible(page);
      expect(await page.locator('img[src=x], b:text-is("bold")').count(), path).toBe(0);
      if (await page.getByText(MARKUP).count()) showing.push(path);
    }
    expect(showing).toEqual(
      expect.arrayContaining(['/', '/fleet', '/map', '/alerts', '/access/tokens', '/devices/mast:one']),
    );
    await button(page, 'Menu').tap();
    await link(page, 'Fleet').first().tap();
    await page.waitForURL('/fleet');
  });

  test('offers a viewer only controls that change nothing but their own login', async () => {
    await furnish('mast:two');
    await dashboard.server.addUser('vera', 'viewer');
    const page = await dashboard.open('/', 'vera');
    const harmless =
      /^(Device|Status|Last heard|Key|Open|Pause|Earlier|Later|Zoom .*|Locate .*|Copy .*|\d+ (min|h|days|year)|Change password|Create a token)$/;
    for (const path of [...SHARED, ...FOR_ADMINS, ...deviceTabs('mast:two')]) {
      await visit(page, path);
      const controls = await page
        .locator(
          'main :is(button, [type=checkbox], [type=number], [type=file], textarea, a[href^="/register"])',
        )
        .evaluateAll((elements) => elements.map((element) => element.ariaLabel ?? element.textContent));
      expect(
        controls.filter((name) => !harmless.test(name)),
        path,
      ).toEqual([]);
    }
  });

  test('can be reached by keyboard, and keeps its theme', async () => {
    const page = await dashboard.open('/');
    await settled(page);
    for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.waitForURL('/fleet');
    await settled(page);
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    await page.waitForURL('/register');
    await button(page, 'Dark theme').press('Enter');
    await page.reload();
    await button(page, 'Light theme').waitFor();
  });

  test.for(['/', '/fleet', '/map', '/devices/mast:one/history'])(
    '%s first loads under 300 KB of script',
    async (path) => {
      const page = await dashboard.open(path);
      await settled(page);
      const loaded = await page.evaluate(
        `performance.getEntriesByType('resource').map((entry) => entry.toJSON())`,
      );
      const bytes = loaded
        .filter(({ name }) => name.endsWith('.js'))
        .reduce((sum, entry) => sum + entry.encodedBodySize, 0);
      expect(bytes).toBeGreaterThan(50_000);
      expect(bytes).toBeLessThan(300_000);
    },
  );
});
