import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { needsCompiler } from '../firmware/support.ts';
import { needsBrowser } from '../support/browser.ts';
import {
  button,
  downloadOf,
  expectAccessible,
  fillIn,
  link,
  PHONE,
  row,
  sees,
  setUpDashboard,
  submitDialog,
} from './dashboard.ts';

describe.runIf(needsBrowser() && needsCompiler())('the cipher lab', () => {
  const dashboard = setUpDashboard();

  test("a viewer reads the project's results, with their method and what is missing", async () => {
    await dashboard.server.addUser('vera', 'viewer');
    const page = await dashboard.open('/lab', 'vera', PHONE);
    await sees(page, "The project's results");
    await sees(row(page, 'SPECK-128/128'), 'Does not authenticate');
    expect(await button(page, 'Run the lab').count()).toBe(0);

    await fillIn(page, { Target: 'atmega328p' });
    await sees(page, 'Cycles counted under simavr, not a real board');
    await sees(row(page, 'AES-128-GCM'), 'mbedTLS needs a 32-bit int');
    for (const tab of ['Speed', 'Memory', 'Round trip', 'Algorithms']) {
      await link(page, tab).click();
      await expectAccessible(page);
    }
    expect(page.url()).toContain('/lab/algorithms?target=atmega328p');
  });

  test("a power meter's log gives estimates, which the export holds too", async () => {
    const page = await dashboard.open('/lab?target=esp32');
    const dialog = await submitDialog(button(page, 'Estimate energy'), { Supply: '3.3' });
    await sees(dialog, 'Give the current while awake');
    const buffer = Buffer.from('Time,Current (uA)\n0,40000\n1,60000\n');
    await dialog.locator('[type=file]').setInputFiles({ name: 'log.csv', mimeType: 'text/csv', buffer });
    await button(dialog, 'Estimate').click();
    await sees(page, 'They assume 3.3 V, 50 mA awake');
    await sees(page, 'Battery days (est.)');
    const saved = await downloadOf(page, () => link(page, 'CSV').click());
    expect(readFileSync(saved, 'utf8')).toContain('estimatedBatteryLife');
  });

  test('an admin stops one run and finishes another, whose results outlast a restart', async () => {
    const page = await dashboard.open('/lab');
    await submitDialog(button(page, 'Run the lab'), { 'Seconds for': '120' });
    await page.getByRole('progressbar', { name: 'Progress of the run' }).waitFor();
    await button(page, 'Stop').click();

    await submitDialog(button(page, 'Run the lab'), { 'Payload sizes': '42' });
    await page.getByText('Your results').waitFor({ timeout: 120_000 });
    await sees(page, '42 B with 16 B of associated data, in nanoseconds');
    await page.close();

    await dashboard.server.restart();
    const again = await dashboard.open('/lab/round-trip');
    await sees(again, '42 B there and back');
    await fillIn(again, { Results: 'project' });
    await sees(again, 'Long run of Ascon-AEAD128');
  });
});
