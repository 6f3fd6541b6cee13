import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { accepts, freePort, type Running, run, temporaryFolder, untilReady } from './processes.ts';
import { findTool } from './tools.ts';

export interface BrokerProcess {
  readonly port: number;
  readonly url: string;
  process: Running;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
  /** Starts it again on the same port. */
  start(): Promise<void>;
}

async function startBroker(program: string, port: number, configuration: string): Promise<BrokerProcess> {
  const file = join(temporaryFolder(), 'broker.conf');
  writeFileSync(file, configuration);
  const launch = async (): Promise<Running> => {
    const running = run(findTool(program) ?? program, ['-c', file]);
    await untilReady(running, () => accepts(port));
    return running;
  };
  const broker: BrokerProcess = {
    port,
    url: `mqtt://127.0.0.1:${port}`,
    process: await launch(),
    stop: (signal) => broker.process.stop(signal),
    async start() {
      broker.process = await launch();
    },
  };
  return broker;
}

/** Mosquitto on loopback, open to anyone. `more` is appended to its configuration. */
export async function startMosquitto(more = ''): Promise<BrokerProcess> {
  const port = await freePort();
  const user = process.getuid?.() === 0 ? 'user root\n' : '';
  return startBroker(
    'mosquitto',
    port,
    `${user}log_type error\nallow_anonymous true\nlistener ${port} 127.0.0.1\n${more}\n`,
  );
}

/** Three NATS servers in one cluster, each with an MQTT listener. */
export async function startNatsCluster(): Promise<BrokerProcess[]> {
  const routes = [await freePort(), await freePort(), await freePort()];
  const nodes = await Promise.all(
    routes.map(async (route, index) => {
      const port = await freePort();
      return startBroker(
        'nats-server',
        port,
        `server_name: node${index}
         listen: 127.0.0.1:${await freePort()}
         jetstream { store_dir: "${temporaryFolder()}" }
         mqtt { listen: 127.0.0.1:${port} }
         cluster { name: test, listen: 127.0.0.1:${route}, routes: [${routes.map((to) => `"nats://127.0.0.1:${to}"`)}] }`,
      );
    }),
  );
  return nodes;
}
