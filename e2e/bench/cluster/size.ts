import { setTimeout as sleep } from 'node:timers/promises';
import { openBrowser } from '../../support/browser.ts';
import type { ServerProcess } from '../../support/server.ts';
import { millisecondsToFirstRow, newVisitor } from '../dashboard.ts';
import { type Benchmark, check, percentile } from '../figures.ts';
import { medianMilliseconds, milliseconds, residentMegabytes } from '../meter.ts';
import { openFleet } from './stored-fleet.ts';

const SETTLE_MS = 10_000;
const VISITS = 5;

async function searchMilliseconds({ admin }: ServerProcess): Promise<number> {
  // The first request also pays for checking the password.
  await admin.get('/api/fleet/me');
  let site = 0;
  return medianMilliseconds(9, async () => {
    const filter = `eq(attributes/site,"site-${site++}")`;
    const { text } = await admin.get(`/api/2/search/things?filter=${filter}&option=size(25)`);
    check(JSON.parse(text).items?.length === 25, text.slice(0, 300));
  });
}

async function fleetPageMilliseconds(server: ServerProcess): Promise<number> {
  const browser = await openBrowser();
  const loads: number[] = [];
  while (loads.length < VISITS) {
    const page = await newVisitor(browser, server);
    loads.push(await millisecondsToFirstRow(page));
    await page.context().close();
  }
  await browser.close();
  return percentile(loads, 0.5);
}

/** One server in front of a large fleet that is silent. */
export const clusterSize: Benchmark = async (scale, folder) => {
  const { site, size } = await openFleet(scale, folder);
  const server = site.first;
  const ready = await milliseconds(() => server.start());
  await sleep(SETTLE_MS);
  const memory = residentMegabytes(server.process);
  const search = await searchMilliseconds(server);
  const rows = await fleetPageMilliseconds(server);
  const peak = residentMegabytes(server.process, 'peak');
  await site.close();
  return {
    registered: { name: 'Registered devices', value: size, unit: '' },
    ready: { name: '  Start to ready', value: ready / 1000, unit: 's', atMost: 5 },
    idleMemory: { name: '  Memory with no session open', value: memory, unit: 'MB', atMost: 250 },
    search: { name: '  A page of search by an attribute', value: search, unit: 'ms', atMost: 100 },
    fleetRows: { name: "  The fleet page's first rows", value: rows, unit: 'ms', atMost: 1000 },
    peakMemory: { name: '  Peak memory, with those requests', value: peak, unit: 'MB', atMost: 250 },
  };
};
