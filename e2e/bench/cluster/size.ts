import { setTimeout as sleep } from 'node:timers/promises';
import type { Bundle } from '@twinseal/envelope';
import type { ServerProcess } from '../../support/server.ts';
import { type Benchmark, check, type Figures, note } from '../figures.ts';
import { medianMilliseconds, milliseconds, residentMegabytes } from '../meter.ts';
import { registerFleet } from '../swarm.ts';
import { type Site, startSite } from './site.ts';

/** `--scale 10` makes it a million. */
const REGISTERED = 100_000;
const SESSIONS_AT_ONCE = 5000;
const SETTLE_MS = 10_000;

async function page(server: ServerProcess, path: string, length: number): Promise<void> {
  const { text } = await server.admin.get(path);
  check(JSON.parse(text).items?.length === length, text.slice(0, 300));
}

async function measureIdle(server: ServerProcess, count: number): Promise<Figures> {
  await server.stop();
  const ready = await milliseconds(() => server.start());
  await sleep(SETTLE_MS);
  const memory = residentMegabytes(server.process);
  // The first request also pays for checking the password.
  await server.admin.get('/api/fleet/me');
  let site = 0;
  const search = await medianMilliseconds(9, () =>
    page(server, `/api/2/search/things?filter=eq(attributes/site,"site-${site++}")&option=size(25)`, 25),
  );
  const rows = await milliseconds(() => page(server, '/api/fleet/devices?limit=50', 50));
  return {
    registered: { name: 'Registered devices', value: count, unit: '' },
    ready: { name: '  Start to ready', value: ready / 1000, unit: 's', atMost: 5 },
    idleMemory: { name: '  Memory with no session open', value: memory, unit: 'MB', atMost: 250 },
    search: { name: '  A page of search by an attribute', value: search, unit: 'ms', atMost: 100 },
    fleetRows: {
      name: "  The fleet page's first rows, on a first visit",
      value: rows,
      unit: 'ms',
      atMost: 1000,
    },
  };
}

/** The servers' growth in memory as sessions open, up to a tenth of the bundles and up to all of them. */
async function measureSessions(site: Site, bundles: Bundle[]): Promise<Figures> {
  await site.first.restart();
  await site.growTo(3);
  const memory = async (): Promise<number> => {
    await sleep(SETTLE_MS);
    return site.servers.reduce((sum, { process }) => sum + residentMegabytes(process), 0);
  };
  const idle = await memory();
  let open = 0;
  const openUpTo = async (count: number): Promise<Figures[string]> => {
    note(`opening ${count.toLocaleString('en')} sessions on three servers`);
    for (; open < count; open = Math.min(count, open + SESSIONS_AT_ONCE)) {
      const swarm = await site.connect(bundles.slice(open, Math.min(count, open + SESSIONS_AT_ONCE)));
      for (const member of swarm.members) swarm.report(member);
      await swarm.untilAcknowledged();
      // Silent from here on, which leaves the machine to the sessions that are still to open.
      swarm.close();
      swarm.members.length = 0;
    }
    const value = (((await memory()) - idle) * 1000) / count;
    return { name: `  Memory a session, of ${count.toLocaleString('en')}`, value, unit: 'KB', atMost: 5 };
  };
  return {
    sessionOfFew: await openUpTo(Math.round(bundles.length / 10)),
    sessionOfMany: await openUpTo(bundles.length),
  };
}

export const clusterSize: Benchmark = async (scale) => {
  const count = Math.round(REGISTERED * scale);
  const site = await startSite('postgres');
  note(`registering ${count.toLocaleString('en')} devices`);
  const bundles = await registerFleet(site.first, count);
  bundles.length = Math.round(count / 2);
  const figures = { ...(await measureIdle(site.first, count)), ...(await measureSessions(site, bundles)) };
  await site.close();
  return figures;
};
