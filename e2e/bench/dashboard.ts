import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { Browser, Page } from 'playwright-core';
import { openBrowser } from '../support/browser.ts';
import { ADMIN_PASSWORD, type ServerProcess } from '../support/server.ts';
import { type Benchmark, check, percentile } from './figures.ts';
import { FLEET_SIZE, startFleet } from './fleet.ts';

/** In functions that run in the page. */
declare const document: { querySelector(selector: string): object | null };

const ROW = 'tbody a';
const RATE = 2000;
const VISITS = 5;
const WATCH_SECONDS = 10;

/** A page of the admin's, with an empty cache. */
export async function newVisitor(browser: Browser, server: ServerProcess): Promise<Page> {
  const context = await browser.newContext({ baseURL: server.url });
  await context.request.post('/api/fleet/login', { data: { name: 'admin', password: ADMIN_PASSWORD } });
  return context.newPage();
}

export async function millisecondsToFirstRow(page: Page): Promise<number> {
  await page.goto('/fleet', { waitUntil: 'commit' });
  // The page's own clock, at the first frame with a row: a locator looks only twice a second.
  const shown = await page.waitForFunction((row) => document.querySelector(row) && performance.now(), ROW);
  return Number(await shown.jsonValue());
}

/** The fleet page in Chromium with an empty cache, while a large fleet reports. */
export const dashboard: Benchmark = async (scale) => {
  const { server, swarm, close } = await startFleet(Math.round(FLEET_SIZE * scale), 'mosquitto');
  const browser = await openBrowser();
  const stopSending = swarm.pace(RATE);
  await sleep(3000);

  const loads: number[] = [];
  let [scriptBytes, received, rows] = [0, 0, 0];
  while (loads.length < VISITS) {
    const page = await newVisitor(browser, server);
    const context = page.context();
    const scripts: Promise<Buffer>[] = [];
    page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response.body()));
    const devices = page.locator(ROW);
    loads.push(await millisecondsToFirstRow(page));
    if (loads.length === VISITS) {
      scriptBytes = (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
      const network = await context.newCDPSession(page);
      network.on('Network.dataReceived', ({ dataLength }) => {
        received += dataLength;
      });
      await network.send('Network.enable');
      await page.reload();
      await devices.first().waitFor();
      await sleep(2000);
      received = 0;
      await sleep(WATCH_SECONDS * 1000);
      rows = await devices.count();
    }
    await context.close();
  }
  stopSending();
  await swarm.untilAcknowledged();
  await browser.close();
  await close();
  check(scriptBytes > 0 && rows > 0, 'the page showed nothing');
  return {
    usable: {
      name: `Fleet page usable, at ${RATE} readings a second`,
      value: percentile(loads, 0.5) / 1000,
      unit: 's',
      atMost: 2,
    },
    script: { name: 'Script loaded, gzipped', value: scriptBytes / 1000, unit: 'KB', atMost: 300 },
    rows: { name: 'Rows drawn', value: rows, unit: '' },
    received: {
      name: 'Received while the page stands open',
      value: received / 1000 / WATCH_SECONDS,
      unit: 'KB a second',
    },
  };
};
