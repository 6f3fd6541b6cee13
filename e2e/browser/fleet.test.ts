import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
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
import { raiseMalformed, startDevice } from './devices.ts';

const METERS = 2000;

describe.runIf(needsBrowser())('the fleet', () => {
  const dashboard = setUpDashboard();
  const total = async (query: string) =>
    (await dashboard.server.admin.get(`/api/fleet/devices?${query}`)).body.total;

  beforeAll(async () => {
    const rows = Array.from(
      { length: METERS },
      (_, index) => `grid:m${String(index).padStart(4, '0')},street${index % 100}x`,
    );
    const imported = await dashboard.server.admin.post(
      '/api/fleet/devices/import',
      ['thingId,site', ...rows].join('\n'),
      { 'content-type': 'text/csv' },
    );
    expect(imported.status).toBe(201);
  });

  test('the overview opens on what needs attention, and leads to it', async () => {
    const device = await startDevice(dashboard.server, 'cellar:broken');
    await device.report({ climate: { temperature: Number.NaN } });
    await raiseMalformed(dashboard.server, 'cellar:noisy');
    const page = await dashboard.open('/');
    await sees(panel(page, 'Needs attention'), 'cellar:broken');
    await sees(panel(page, 'Recent security events'), 'cellar:noisy');
    await sees(panel(page, 'Message rate'), /readings\/s/);
    await expectAccessible(page);
    await link(page, 'Sensor fault 1').click();
    await sees(row(page, 'cellar:broken'), 'Unavailable');
    await sees(page, /^1 device$/);
  });

  test('the table draws, fetches and listens to only what is in view', async () => {
    const page = await dashboard.open('/account');
    const listened: string[][] = [];
    const pages = new Set<string>();
    page.on('request', (request) => {
      if (request.url().endsWith('/live')) listened.push(request.postDataJSON().row);
      if (request.url().includes('offset=')) pages.add(request.url());
    });
    await page.goto('/fleet?q=grid');
    await sees(page, 'grid:m0000');
    await panel(page, 'Device list').press('End');
    await sees(page, 'grid:m1999');
    await expect.poll(() => listened.at(-1)).toContain('grid:m1999');
    expect(listened.at(-1)!.length).toBeLessThan(30);
    expect(await page.getByRole('row').count()).toBeLessThan(30);
    expect(pages.size).toBeLessThan(12);

    await dashboard.server.admin.put('/api/2/things/grid:m1999/attributes/name', 'The last meter');
    await sees(page, 'The last meter');
    await expectAccessible(page);
  });

  test('search, RQL, status and sort live in the address, and bad RQL says why', async () => {
    dashboard.allowError(/status of 400/);
    const page = await dashboard.open('/fleet');
    await fillIn(page, { 'Search devices': 'm19', Status: 'never-seen', 'RQL filter': 'eq(attributes/site' });
    await page.getByLabel('RQL filter').press('Enter');
    await page.getByRole('alert').waitFor();
    await fillIn(page, { 'RQL filter': 'in(attributes/site,"street7x","street8x")' });
    await page.getByLabel('RQL filter').press('Enter');
    await sees(page, /^2 devices$/);
    await button(page, 'Device').click();

    await page.reload();
    await expect
      .poll(() => page.getByRole('table').getByRole('link').allTextContents())
      .toEqual(['grid:m1908', 'grid:m1907']);
    expect(await page.getByLabel('Status').inputValue()).toBe('never-seen');
  });

  test('bulk actions reach the selection and nothing else', async () => {
    const heard: string[] = [];
    const start = (name: string) =>
      startDevice(dashboard.server, `barn:${name}`, {
        onCommand: ({ subject }) => void heard.push(`${name} ${subject}`),
        onDesired: ({ config }) => void (config && heard.push(`${name} ${JSON.stringify(config)}`)),
      });
    const devices = await Promise.all(['a', 'b', 'c'].map(start));
    const page = await dashboard.open('/fleet?q=barn');
    async function act(name: string, values: Record<string, string>, amount: number) {
      if (amount === 2) for (const name of ['a', 'c']) await page.getByLabel(`Select barn:${name}`).check();
      await submitDialog(button(page, name), values);
      await sees(page, `Succeeded ${amount} devices`);
      await page.goBack();
    }
    await act('Command', { Command: 'blink' }, 2);
    await act('Desired value', { Feature: 'config', Property: 'interval', Value: '5' }, 2);
    await expect
      .poll(() => [...new Set(heard)].sort())
      .toEqual(['a blink', 'a {"interval":5}', 'c blink', 'c {"interval":5}']);
    await act('Rotate keys', {}, 2);
    await expect.poll(() => devices.map(({ keyVersion }) => keyVersion)).toEqual([2, 1, 2]);

    await fillIn(page, { 'Search devices': 'street42x' });
    await sees(page, /^20 devices$/);
    await page.getByLabel('Select all that match').check();
    await act('Revoke', { 'Type 20 to confirm': '20' }, 20);
    await sees(row(page, 'grid:m0042'), 'Revoked');
    expect(await total('status=revoked')).toBe(20);
  });

  test('the map shows positions and trails with no tile source', async () => {
    const device = await startDevice(dashboard.server, 'site:badge');
    for (const step of [0, 1, 2]) {
      await device.report({ location: { latitude: 52 + step / 1000, longitude: 6 + (step % 2) / 1000 } });
      // Two positions within one millisecond would be one point.
      await Promise.all([device.flush(), sleep(20)]);
    }
    const page = await dashboard.open('/map');
    await sees(page, '1 device in view');
    await sees(panel(page, 'Map'), 'site:badge');
    await expect
      .poll(() => panel(page, 'Map').locator('path[fill=none]').getAttribute('d'))
      .toMatch(/^M[^L]+L[^L]+L[^L]+$/);
    await expectAccessible(page);
    await link(page, 'site:badge').click();
    await sees(panel(page, 'Position'), '52.00200°, 6.00000°');
  });

  test('the map takes its tiles and their credit from the settings', async () => {
    const tiles = createServer((_request, response) => {
      response.setHeader('content-type', 'image/svg+xml').end('<svg xmlns="http://www.w3.org/2000/svg"/>');
    }).listen(0, '127.0.0.1');
    await once(tiles, 'listening');
    onTestFinished(() => void tiles.close());
    const origin = `http://127.0.0.1:${tiles.address().port}`;
    dashboard.allowError(new RegExp(`^Asked ${origin}/`));
    const { server } = dashboard;
    await server.admin.put('/api/2/things/site:mast', {
      features: { location: { properties: { latitude: 52, longitude: 6 } } },
    });
    await server.stop();
    await server.start({
      TWINSEAL_MAP_TILE_URL: `${origin}/{z}/{x}/{y}.svg`,
      TWINSEAL_MAP_ATTRIBUTION: '<b>Our</b> maps',
    });

    const page = await dashboard.open('/devices/site:mast');
    await page.locator('img.leaflet-tile-loaded').first().waitFor();
    await sees(panel(page, 'Map'), '<b>Our</b> maps');
  });

  test('a CSV file is previewed, refused by row, then registered whole with an archive', async () => {
    const page = await dashboard.open('/register/file');
    const choose = (text: string) =>
      page.getByLabel('Choose a CSV file').setInputFiles({
        name: 'shed.csv',
        mimeType: 'text/csv',
        buffer: Buffer.from(`\ufeff${text}`, 'utf16le'),
      });
    await choose('Thing ID;Room\nshed:one;007\nno colon;008\n');
    await sees(page.getByRole('table', { name: 'Problems' }), /^3$/);
    expect(await page.getByRole('button', { name: /^Register/ }).count()).toBe(0);
    await expectAccessible(page);

    await choose('Sensors of the shed\n\nThing ID;Room\nshed:one;007\nshed:two;Café\n');
    await sees(row(page, 'shed:two'), 'Café');
    expect(await total('q=shed')).toBe(0);
    const archive = await downloadOf(page, () =>
      button(page, 'Register 2 devices and download bundles').click(),
    );
    expect(readFileSync(archive, 'latin1')).toMatch(/^PK.*shed.one.*shed.two/s);
    expect(
      Object.values((await dashboard.server.admin.get('/api/2/things/shed:one/attributes')).body),
    ).toEqual(['007']);
  });

  test('a CSV file is read in the encoding that is chosen, and a column can become numbers', async () => {
    dashboard.allowError(/status of 400/);
    const page = await dashboard.open('/register/file');
    await page.getByLabel('Choose a CSV file').setInputFiles({
      name: 'hall.csv',
      mimeType: 'text/csv',
      buffer: Buffer.from(
        'thingId;name;floor;serial\nhall:one;\xd2\xe5\xef\xeb\xe8\xf6\xe0;3;007\n',
        'latin1',
      ),
    });
    await sees(page, /name its encoding/);
    await page.getByLabel('Encoding').selectOption('windows-1251');
    await sees(row(page, 'hall:one'), 'Теплица');
    const previewed = page.waitForResponse(/numberColumns=floor/);
    await page.getByLabel('floor').check();
    await previewed;
    await expectAccessible(page);
    await downloadOf(page, () => button(page, 'Register 1 device and download bundles').click());
    expect((await dashboard.server.admin.get('/api/2/things/hall:one/attributes')).body).toEqual({
      name: 'Теплица',
      floor: 3,
      serial: '007',
    });
  });
});
