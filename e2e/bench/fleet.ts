import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startMosquitto } from '../support/brokers.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { type Benchmark, check, type Figures, note } from './figures.ts';
import { medianMilliseconds, milliseconds, residentMegabytes } from './meter.ts';
import { mqttPort, registerFleet, Swarm, storedReadings } from './swarm.ts';

export const FLEET_SIZE = 50_000;
const SEARCH =
  '/api/2/search/things?filter=and(gt(features/climate/properties/temperature,21.3),ne(attributes/floor,3))' +
  '&option=sort(-features/climate/properties/humidity),size(50)';
const SPARE_FILES = 500;

export interface Fleet {
  readonly server: ServerProcess;
  readonly swarm: Swarm;
  close(): Promise<void>;
}

/** Every device reports once more, at 5,000 a second, and is acknowledged. */
async function reportOnce(swarm: Swarm): Promise<void> {
  for (const [index, member] of swarm.members.entries()) {
    swarm.report(member);
    if (index % 100 === 99) await sleep(20);
  }
  await swarm.untilAcknowledged();
}

/** A fleet in which every device has a session and has reported. Through Mosquitto, 100 share a socket. */
export async function startFleet(size: number, via: 'embedded' | 'mosquitto'): Promise<Fleet> {
  const broker = via === 'mosquitto' ? await startMosquitto('max_queued_messages 20000') : undefined;
  const server = await startServerProcess({ TWINSEAL_BROKER_URL: broker?.url });
  note(`registering and connecting ${size.toLocaleString('en')} devices`);
  const route = broker ? { port: broker.port, devicesPerWire: 100 } : { port: mqttPort(server) };
  const swarm = await Swarm.connect(await registerFleet(server, size), { ...route, qos: 0 });
  await reportOnce(swarm);
  const close = async (): Promise<void> => {
    swarm.close();
    await server.stop();
    await broker?.stop();
  };
  return { server, swarm, close };
}

async function measure(size: number, via: 'embedded' | 'mosquitto'): Promise<Figures> {
  const { server, swarm, close } = await startFleet(size, via);
  await server.stop('SIGKILL');
  const ready = await milliseconds(() => server.start());
  // A device learns of the restart when it next speaks, so all of them speak now.
  const back = ready + (await milliseconds(() => reportOnce(swarm)));
  await reportOnce(swarm);
  const search = await medianMilliseconds(9, async () => {
    const { text } = await server.admin.get(SEARCH);
    check(JSON.parse(text).items?.length === 50, text);
  });
  const [memory, peak] = [residentMegabytes(server.process), residentMegabytes(server.process, 'peak')];
  const stored = await storedReadings(server);
  check(stored === swarm.reported, `${stored} of ${swarm.reported} readings were stored`);
  await close();

  const target = (atMost: number): { atMost?: number } => (size === FLEET_SIZE ? { atMost } : {});
  return {
    devices: {
      name: `Devices, on ${via === 'embedded' ? 'the embedded broker' : 'Mosquitto'}`,
      value: size,
      unit: '',
    },
    memory: { name: '  Memory with every session open', value: memory, unit: 'MB', ...target(600) },
    peakMemory: { name: '  Peak memory', value: peak, unit: 'MB' },
    ready: { name: '  Ready after a SIGKILL', value: ready / 1000, unit: 's', ...target(5) },
    sessionsBack: { name: '  Every device acknowledged again', value: back / 1000, unit: 's', ...target(60) },
    search: { name: '  A filtered, sorted search page', value: search, unit: 'ms', ...target(100) },
  };
}

export const fleet: Benchmark = async (scale) => {
  const size = Math.round(FLEET_SIZE * scale);
  const openFiles = Number(readFileSync('/proc/self/limits', 'utf8').match(/open files\s+(\d+)/)?.[1]);
  const sockets = Math.min(size, openFiles - SPARE_FILES);
  if (sockets < size)
    note(`a process may open ${openFiles} files here, so the embedded broker gets ${sockets} devices`);
  return { mosquitto: await measure(size, 'mosquitto'), embedded: await measure(sockets, 'embedded') };
};
