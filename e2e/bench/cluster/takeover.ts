import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../support/processes.ts';
import { type Benchmark, check, note } from '../figures.ts';
import { milliseconds } from '../meter.ts';
import { registerFleet, storedReadings } from '../swarm.ts';
import { startSite } from './site.ts';

const DEVICES = 1000;
const STEADY_MS = 3000;

/** Each device reports once a second. It is served again when a reading made after the kill is acknowledged. */
export const clusterTakeover: Benchmark = async () => {
  note('killing one of three servers');
  const site = await startSite('postgres');
  await site.growTo(3);
  const swarm = await site.connect(await registerFleet(site.first, DEVICES));
  const stop = swarm.pace(DEVICES);
  await sleep(STEADY_MS);
  await site.servers.at(-1)?.stop('SIGKILL');
  const made = swarm.members.map(({ reported }) => reported);
  const served = await milliseconds(() =>
    until('every device', () =>
      swarm.members.every(({ reported, end }, index) => reported - end.held > (made[index] ?? 0)),
    ),
  );
  stop();
  await swarm.untilAcknowledged();
  const stored = await storedReadings(site.first);
  check(stored === swarm.reported, `${stored} of ${swarm.reported} readings were stored`);
  await site.close();
  return {
    takeover: { name: 'Every device served again after a kill', value: served / 1000, unit: 's', atMost: 5 },
  };
};
