import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../support/processes.ts';
import { readEvents } from '../events.ts';
import { type Benchmark, check, note } from '../figures.ts';
import { milliseconds } from '../meter.ts';
import { registerFleet, storedReadings } from '../swarm.ts';
import { startSite } from './site.ts';

const DEVICES = 1000;
const STEADY_MS = 3000;
const EVENT = /"bench:sensor-(\d+)".*?"number":(\d+)/g;

/**
 * Each device reports once a second. It is served again when a reading made after the kill is stored, and has
 * reached a client's stream. Acknowledgements say little, since a device asks for one only every 5 or 6 s.
 */
export const clusterTakeover: Benchmark = async () => {
  note('killing one of three servers');
  const site = await startSite('postgres');
  await site.growTo(3);
  const swarm = await site.connect(await registerFleet(site.first, DEVICES));
  const latest: number[] = Array(DEVICES).fill(0);
  const stopReading = await readEvents(site.first, (lines) => {
    for (const [, device, number] of lines.matchAll(EVENT)) latest[Number(device)] = Number(number);
  });
  let made = 0;
  const stopSending = swarm.pace(DEVICES, () => ({ meter: { number: ++made } }));
  const untilServed = (): Promise<number> => {
    const before = made;
    return milliseconds(() => until('every device', () => latest.every((number) => number > before)));
  };
  await sleep(STEADY_MS);
  const undisturbed = await untilServed();
  const killed = site.servers.at(-1)?.stop('SIGKILL');
  const served = await untilServed();
  await killed;
  stopSending();
  stopReading();
  await swarm.untilAcknowledged();
  const stored = await storedReadings(site.first);
  check(stored === swarm.reported, `${stored} of ${swarm.reported} readings were stored`);
  await site.close();
  return {
    takeover: { name: 'Every device served again after a kill', value: served / 1000, unit: 's', atMost: 5 },
    undisturbed: { name: '  The same with no kill', value: undisturbed / 1000, unit: 's' },
  };
};
