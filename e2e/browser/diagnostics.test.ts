import { writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startDevice } from '../link/support.ts';
import { needsBrowser } from '../support/browser.ts';
import { button, expectAccessible, link, panel, sees, setUpDashboard } from './dashboard.ts';

const CRASH = {
  build: null,
  cause: 'Load access fault',
  backtrace: [0x42001234, 0x42005678],
  registers: { mepc: 0x42001234, mtval: 0 },
};

describe.runIf(needsBrowser())('diagnostics', () => {
  const dashboard = setUpDashboard();

  async function crashed(thingId) {
    const { path } = await dashboard.server.register(thingId);
    writeFileSync(`${path}.crash`, JSON.stringify(CRASH));
    return startDevice(path);
  }

  test('crashes are grouped, and lead to the device', async () => {
    await Promise.all([crashed('barn:north'), crashed('barn:south')]);
    const groups = async () => (await dashboard.server.admin.get('/api/fleet/crashes')).body.items;
    await expect.poll(groups).toMatchObject([{ count: 2, deviceCount: 2 }]);
    const page = await dashboard.open('/crashes');
    await page.getByText('Load access fault').click();
    await sees(page, /0x42005678/);
    await link(page, 'barn:south').waitFor();
    await expectAccessible(page);
  });

  test("a device's log is switched on for a while, and its lines stay text", async () => {
    const device = await crashed('barn:east');
    const chatter = setInterval(() => device.log('<b>pump</b> at 40 %'), 300);
    onTestFinished(() => clearInterval(chatter));
    const page = await dashboard.open('/devices/barn:east/diagnostics');
    await page.getByText('Load access fault').click();
    await button(page, 'On for 15 minutes').click();
    await sees(panel(page, 'Log'), /^On until/);
    await panel(page, 'Log').getByText('<b>pump</b> at 40 %').nth(3).waitFor();
    await expectAccessible(page);
    await button(page, 'Switch off').click();
    await sees(panel(page, 'Log'), /^Off\./);
  });
});
