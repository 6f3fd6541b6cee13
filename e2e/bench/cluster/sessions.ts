import { setTimeout as sleep } from 'node:timers/promises';
import { type Benchmark, check, type Figures, note } from '../figures.ts';
import { residentMegabytes } from '../meter.ts';
import type { Swarm } from '../swarm.ts';
import type { Site } from './site.ts';
import { openFleet, REGISTERED } from './stored-fleet.ts';

const SESSIONS_AT_ONCE = 2500;
const SETTLE_MS = 10_000;
/** A server may forget the twin of a device that has been silent for this long. */
const CACHED_MS = 10 * 60_000;

async function report(swarm: Swarm): Promise<void> {
  swarm.isResting = false;
  for (const member of swarm.members) swarm.report(member);
  await swarm.untilAcknowledged();
  swarm.isResting = true;
}

async function megabytes({ servers }: Site): Promise<number> {
  await sleep(SETTLE_MS);
  return servers.reduce((sum, { process }) => sum + residentMegabytes(process), 0);
}

async function liveSessions({ servers }: Site): Promise<number> {
  let count = 0;
  for (const { admin } of servers)
    count += Number((await admin.get('/metrics')).text.match(/^twinseal_sessions (\d+)/m)?.[1]);
  return count;
}

/** The growth of three servers as a twentieth of the fleet opens sessions, and then half of it. */
export const clusterSessions: Benchmark = async (scale, folder) => {
  const { site, bundles } = await openFleet(scale, folder);
  await site.first.start();
  await site.growTo(3);
  const idle = await megabytes(site);
  const swarms: Swarm[] = [];
  let open = 0;

  async function megabytesWith(count: number): Promise<number> {
    note(`opening ${count.toLocaleString('en')} sessions on three servers`);
    for (; open < count; open = Math.min(count, open + SESSIONS_AT_ONCE)) {
      const swarm = await site.connect(bundles(open, Math.min(count, open + SESSIONS_AT_ONCE)));
      swarms.push(swarm);
      await report(swarm);
    }
    note('each device reports again');
    const start = performance.now();
    for (const swarm of swarms) await report(swarm);
    const memory = await megabytes(site);
    check(performance.now() - start < CACHED_MS, 'the first devices had been silent for too long');
    const live = await liveSessions(site);
    check(live === count, `${live} of ${count} sessions were live`);
    return memory;
  }

  const [few, many] = [Math.round((REGISTERED * scale) / 20), Math.round((REGISTERED * scale) / 2)];
  const [withFew, withMany] = [await megabytesWith(few), await megabytesWith(many)];
  await site.close();
  const each = (name: string, growth: number, count: number): Figures[string] => ({
    name,
    value: (growth * 1000) / count,
    unit: 'KB',
    atMost: 5,
  });
  return {
    sessionOfFew: each(`Memory a session, of ${few.toLocaleString('en')}`, withFew - idle, few),
    sessionOfMany: each(`Memory a session, of ${many.toLocaleString('en')}`, withMany - idle, many),
    furtherSession: each('  Each one between the two', withMany - withFew, many - few),
    serverMemory: { name: '  A server with its third of them', value: withMany / 3, unit: 'MB' },
  };
};
