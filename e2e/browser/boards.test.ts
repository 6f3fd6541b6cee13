import type { Locator, Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import {
  button,
  expectAccessible,
  fillIn,
  PHONE,
  panel,
  sees,
  setUpDashboard,
  submitDialog,
} from './dashboard.ts';
import { startDevice } from './devices.ts';

const BOARDS = '/api/fleet/boards';
const MARKUP = '<img src=x onerror=alert(1)>';
const TEMPERATURE = 'climate/temperature';

async function drag(handle: Locator, across: number, down: number): Promise<void> {
  const { mouse } = handle.page();
  await handle.hover();
  const { x, y, width, height } = (await handle.boundingBox())!;
  await mouse.down();
  await mouse.move(x + width / 2 + across, y + height / 2 + down, { steps: 3 });
  await mouse.up();
}

/** A JPEG of 60 by 20 pixels, with the note of a camera that was held upright. */
async function uprightPhoto(page: Page): Promise<Buffer> {
  const url: string = await page.evaluate(
    `Object.assign(document.createElement('canvas'), { width: 60, height: 20 }).toDataURL('image/jpeg')`,
  );
  const jpeg = Buffer.from(url.split(',')[1]!, 'base64');
  const turned = Buffer.from(
    'ffe10022457869660000' + '4d4d002a00000008' + '0001011200030000000100060000' + '00000000',
    'hex',
  );
  return Buffer.concat([jpeg.subarray(0, 2), turned, jpeg.subarray(2)]);
}

describe.runIf(needsBrowser())('boards', () => {
  const dashboard = setUpDashboard();
  const read = async (path: string) => JSON.parse((await dashboard.server.admin.get(path)).text);

  test('a board is built by mouse and keyboard, merges with a colleague, and sends a command', async () => {
    dashboard.allowError(/409/);
    const onCommand = () => ({ status: 500, payload: 'Too bright' });
    const device = await startDevice(dashboard.server, 'hall:one', { onCommand }, { name: MARKUP });
    await device.report({ climate: { temperature: 21.5 } });
    const page = await dashboard.open('/boards', 'admin', { viewport: { width: 1400, height: 900 } });
    await button(page, 'Add a board').click();
    await page.getByLabel('Start with the tiles').uncheck();
    await fillIn(page.getByRole('dialog'), { Name: 'Hall' });
    await button(page, 'Add').click();
    await submitDialog(button(page, 'Add: Gauge'), { Property: TEMPERATURE });
    await submitDialog(button(page, 'Add: Control'), { Command: 'dim' });

    const said = (words: string) =>
      page.getByRole('status').filter({ hasText: words }).waitFor({ state: 'attached' });
    await drag(button(page, 'Move or resize Dim'), 380, 0);
    await said('Dim: column 8, row 1, 3 wide, 2 high.');
    await drag(page.locator('[data-corner]').last(), 190, 80);
    await said('Dim: column 8, row 1, 5 wide, 3 high.');
    await button(page, 'Move or resize Temperature').press('ArrowRight');
    await page.keyboard.press('Shift+ArrowDown');
    await said('Temperature: column 2, row 1, 3 wide, 4 high.');
    await expectAccessible(page);

    const board = BOARDS + new URL(page.url()).pathname.replace('/boards', '');
    const tiles = [
      {
        type: 'chart',
        id: 'theirs',
        title: 'Theirs',
        x: 0,
        y: 0,
        width: 12,
        height: 3,
        property: TEMPERATURE,
        hours: 1,
      },
    ];
    await dashboard.server.admin.put(board, { name: 'Hall', tiles, revision: 1 });
    await button(page, 'Save').click();
    await sees(page, 'admin saved this board while you were editing');
    await button(page, 'Save').click();
    await button(page, 'Edit').waitFor();
    expect((await read(board)).tiles).toMatchObject([
      { id: 'theirs' },
      { x: 1, height: 4 },
      { x: 7, width: 5 },
    ]);

    const streams = async () =>
      Number(/^twinseal_streams_open (\d+)/m.exec((await dashboard.server.admin.get('/metrics')).text)![1]);
    await expect.poll(streams).toBe(1);
    await device.report({ climate: { temperature: 23.25 } });
    await sees(panel(page, 'Temperature'), '23.25');
    await panel(page, 'Theirs').locator('canvas').waitFor();
    await panel(page, 'Dim').getByLabel('Level').fill('3');
    await panel(page, 'Dim').getByRole('button').click();
    await sees(panel(page, 'Dim'), 'The device answered 500: "Too bright"');
    await sees(panel(page, 'Dim'), MARKUP);
  });

  test('a floor plan takes a photo the right way up and an SVG without its script, and refuses a PDF', async () => {
    await dashboard.server.register('hall:door', { attributes: { name: 'Door' } });
    const { id } = (await dashboard.server.admin.post(BOARDS, { name: 'Plan', tiles: [] })).body;
    const page = await dashboard.open(`/boards/${id}?edit=1`);
    await button(page, 'Add: Floor plan').click();
    const dialog = page.getByRole('dialog');
    const choose = (mimeType: string, content: string | Buffer) =>
      dialog.getByLabel('Picture').setInputFiles({ name: 'plan', mimeType, buffer: Buffer.from(content) });
    const size = () =>
      dialog.getByAltText('The floor plan').evaluate((image) => [image.naturalWidth, image.naturalHeight]);

    await choose('application/pdf', '%PDF-1.7');
    await sees(dialog, 'Save it as PNG or JPEG first');
    await choose('image/jpeg', await uprightPhoto(page));
    await expect.poll(size).toEqual([20, 60]);
    const script = '<script>console.error("The picture ran")</script>';
    await choose(
      'image/svg+xml',
      `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 10">${script}<path d="M0 0h9v9z"/></svg>`,
    );
    await expect.poll(size).toEqual([2560, expect.closeTo(640, -2)]);

    await dialog.getByPlaceholder('Search').fill('door');
    await dialog.getByRole('checkbox', { name: /^Door/ }).check();
    await button(dialog, 'Move Door').press('ArrowRight');
    await button(dialog, 'Add').click();
    await button(page, 'Save').click();
    await button(page, 'Edit').waitFor();
    await panel(page, 'Floor plan').getByRole('link', { name: 'Door, Never seen' }).waitFor();
    const [plan] = (await read(`${BOARDS}/${id}`)).tiles[0].plans;
    expect(plan.pins).toEqual([{ thingId: 'hall:door', x: 0.12, y: 0.1 }]);
    const stored = await dashboard.server.admin.get(`/api/fleet/board-pictures/${plan.pictureId}`);
    expect(stored.headers.get('content-type')).toBe('image/png');
  });

  test('a wall screen tells a silent or dead server, comes back, takes up a new build, and ends when revoked', async () => {
    dashboard.allowError(/net::ERR_/);
    const { server } = dashboard;
    const device = await startDevice(server, 'cold:one');
    await device.report({ climate: { humidity: 61 } });
    const owner = await dashboard.open('/boards/overview');
    await button(owner, 'Wall links').click();
    await fillIn(owner, { 'Where the screen hangs': 'Bay' });
    await button(owner, 'Make a link').click();
    const link = await owner.getByText(/\/wall#/).innerText();
    await owner.close();

    const wall = await dashboard.open(link, null, { ...PHONE, colorScheme: 'dark' });
    const asked: string[] = [];
    wall.on('request', (request) => asked.push(request.url()));
    const humidity = panel(wall, 'Humidity').first();
    await sees(wall, /^Live$/);
    await sees(humidity, '61');
    await expectAccessible(wall);
    expect(await wall.getByRole('link').count()).toBe(0);

    server.process.child.kill('SIGSTOP');
    await sees(humidity, 'Last known').finally(() => server.process.child.kill('SIGCONT'));
    await sees(wall, /^Live$/);

    await server.stop('SIGKILL');
    await sees(wall, 'Not live. These are the last known values.');
    // The next look at the page finds another script in it, as after an upgrade.
    await wall.route(
      '/wall',
      (route) => route.fulfill({ body: '<script type="module" src="/assets/new.js"></script>' }),
      { times: 1 },
    );
    await Promise.all([wall.waitForEvent('load'), server.start()]);
    await device.report({ climate: { humidity: 64 } });
    await sees(humidity, '64');

    await server.admin.delete(`/api/fleet/wall-links/${(await read('/api/fleet/wall-links')).items[0].id}`);
    await sees(wall, 'This link was revoked.');
    expect(await wall.getByRole('region').count()).toBe(0);
    expect(asked.filter((url) => url.includes('/api/'))).toContain(`${server.url}/api/fleet/wall/live`);
    expect(asked.filter((url) => url.split('#')[0]!.includes(link.slice(-48)))).toEqual([]);
  });
});
