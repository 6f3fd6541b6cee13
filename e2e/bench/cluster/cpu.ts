import { setTimeout as sleep } from 'node:timers/promises';
import { type Benchmark, check, note } from '../figures.ts';
import { cpuSeconds, familyCpuSeconds } from '../meter.ts';
import { registerFleet, type Swarm, storedReadings } from '../swarm.ts';
import { startSite } from './site.ts';

const DEVICES = 1000;
const READINGS_PER_SECOND = 3000;
/** A server that gets a third of the readings takes this long to compile its hot code. */
const WARM_UP_MS = 30_000;
/** Long enough for a checkpoint or two, whose cost belongs in the figure. */
const MEASURED_MS = 40_000;

/** Microseconds of CPU for a reading, whichever server took it. */
interface Cost {
  /** The mean of the servers. */
  readonly server: number;
  readonly database: number;
}

async function send(swarm: Swarm, durationMs: number): Promise<void> {
  const stop = swarm.pace(READINGS_PER_SECOND);
  await sleep(durationMs);
  stop();
  await swarm.untilAcknowledged();
}

async function measure(database: 'postgres' | 'sqlite', count: number, scale: number): Promise<Cost> {
  note(`sending ${READINGS_PER_SECOND} readings a second to ${count} on ${database}`);
  const site = await startSite(database);
  await site.growTo(count);
  const swarm = await site.connect(await registerFleet(site.first, DEVICES));
  const totals = () => ({
    servers: site.servers.reduce((sum, { process }) => sum + cpuSeconds(process), 0),
    database: site.postgres ? familyCpuSeconds(site.postgres.process) : 0,
    readings: swarm.reported,
  });
  await send(swarm, WARM_UP_MS * scale);
  const before = totals();
  await send(swarm, MEASURED_MS * scale);
  const after = totals();
  const stored = await storedReadings(site.first);
  check(stored === after.readings, `${stored} of ${after.readings} readings were stored`);
  await site.close();
  const each = 1e6 / (after.readings - before.readings);
  return {
    server: ((after.servers - before.servers) / count) * each,
    database: (after.database - before.database) * each,
  };
}

export const clusterCpu: Benchmark = async (scale) => {
  const length = Math.min(scale, 1);
  const sqlite = await measure('sqlite', 1, length);
  const alone = await measure('postgres', 1, length);
  const three = await measure('postgres', 3, length);
  const unit = 'µs a reading';
  return {
    sqlite: { name: 'A server on SQLite', value: sqlite.server, unit },
    alone: { name: 'A server alone on PostgreSQL', value: alone.server, unit },
    postgresAlone: { name: '  PostgreSQL beside it', value: alone.database, unit },
    oneOfThree: { name: 'A server as one of three', value: three.server, unit },
    postgresOfThree: { name: '  PostgreSQL beside them', value: three.database, unit },
    scaling: { name: 'Alone, to one of three', value: alone.server / three.server, unit: '', atLeast: 2.6 },
    toSqlite: {
      name: 'Server and PostgreSQL, to SQLite',
      value: (alone.server + alone.database) / sqlite.server,
      unit: '',
      atMost: 3,
    },
  };
};
