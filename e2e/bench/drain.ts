import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Bundle, DeviceEnd, identityOf, type LogStorage, type StoredLog } from '@twinseal/envelope';
import { until } from '../support/processes.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { type Benchmark, check, type Figures } from './figures.ts';
import { BACKGROUND_WORK_MS } from './ingest.ts';
import { cpuSeconds, milliseconds } from './meter.ts';
import { climate, mqttPort, registerFleet, Swarm } from './swarm.ts';

const READINGS_A_DAY = 1440;
const DEVICES = 200;

/** The log of a device that reported once a minute for a day without a connection, and then lost power. */
function dayOffline(bundle: Bundle): LogStorage {
  let stored: StoredLog | undefined;
  const log: LogStorage = {
    load: () => stored,
    append: (entries) => !!stored && log.replace({ ...stored, entries: [...stored.entries, ...entries] }),
    replace(whole) {
      stored = whole;
      return true;
    },
  };
  let now = 0;
  const host = { monotonic: () => now, random: randomBytes, publish: () => undefined, log };
  const end = new DeviceEnd(identityOf(bundle), host, { queueLimit: 2 * READINGS_A_DAY });
  for (let minute = 0; minute < READINGS_A_DAY; minute++, now += 60_000) end.report(climate(minute));
  check(end.keep(), 'a log was not written');
  return log;
}

async function measure(server: ServerProcess, bundles: Bundle[]): Promise<{ ms: number; cpu: number }> {
  const logs = new Map(bundles.map((bundle) => [bundle, dayOffline(bundle)]));
  const before = cpuSeconds(server.process);
  const ms = await milliseconds(async () => {
    const swarm = await Swarm.connect(bundles, {
      port: mqttPort(server),
      qos: 0,
      log: (bundle) => logs.get(bundle),
    });
    await until('empty logs', () => swarm.members.every(({ end }) => end.held === 0), 3_600_000);
    swarm.close();
  });
  await sleep(BACKGROUND_WORK_MS);
  return { ms, cpu: cpuSeconds(server.process) - before };
}

/** Devices come back with a day of readings in their logs: first one alone, then many at once. */
export const drain: Benchmark = async (scale): Promise<Figures> => {
  const count = Math.ceil(DEVICES * scale);
  const server = await startServerProcess();
  const bundles = await registerFleet(server, 1 + count);
  const alone = await measure(server, bundles.slice(0, 1));
  const together = await measure(server, bundles.slice(1));

  await server.restart('SIGKILL');
  for (const { thingId } of bundles) {
    const { text } = await server.admin.get(`/api/fleet/history/${thingId}/climate/humidity`);
    const stored = JSON.parse(text).points?.length;
    check(stored === READINGS_A_DAY, `${stored} of the readings of ${thingId} are in history`);
  }
  await server.stop();
  return {
    alone: { name: 'One device, from connecting to an empty log', value: alone.ms, unit: 'ms' },
    together: { name: `${count} devices at once`, value: together.ms / 1000, unit: 's' },
    perCpuSecond: {
      name: '  Their readings',
      value: (count * READINGS_A_DAY) / together.cpu,
      unit: 'a CPU-second',
    },
  };
};
