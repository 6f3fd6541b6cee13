import type { Bundle } from '@twinseal/envelope';
import { startMosquitto } from '../../support/brokers.ts';
import { startPostgres } from '../../support/postgres.ts';
import { type ServerProcess, startServerProcess } from '../../support/server.ts';
import { Swarm } from '../swarm.ts';

const DEVICES_PER_SOCKET = 100;

/** Servers that share a Mosquitto and a database of their own. SQLite takes one server only. */
export async function startSite(database: 'postgres' | 'sqlite', postgresFolder?: string) {
  const broker = await startMosquitto('max_queued_messages 20000');
  const postgres = database === 'postgres' ? await startPostgres(postgresFolder) : undefined;
  const environment = {
    TWINSEAL_BROKER_URL: broker.url,
    TWINSEAL_DATABASE_URL: postgres?.url,
    TWINSEAL_MASTER_KEY: 'k'.repeat(40),
  };
  const first = await startServerProcess(environment);
  const servers: ServerProcess[] = [first];
  const swarms: Swarm[] = [];
  return {
    first,
    servers,
    postgres,
    async growTo(count: number): Promise<void> {
      while (servers.length < count) servers.push(await startServerProcess(environment));
    },
    async connect(bundles: Bundle[]): Promise<Swarm> {
      const route = { port: broker.port, devicesPerWire: DEVICES_PER_SOCKET };
      const swarm = await Swarm.connect(bundles, { ...route, qos: 0 });
      swarms.push(swarm);
      return swarm;
    },
    async close(): Promise<void> {
      for (const swarm of swarms) swarm.close();
      await Promise.all(servers.map((server) => server.stop('SIGKILL')));
      await Promise.all([broker.stop(), postgres?.process.stop('SIGINT')]);
    },
  };
}

export type Site = Awaited<ReturnType<typeof startSite>>;
