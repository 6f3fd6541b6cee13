import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeKey, publish, ROLLOUTS } from '../../apps/twin-server/test/updates/maker.ts';
import { build } from '../firmware/support.ts';
import { startHostileRelay } from '../support/hostile-relay.ts';
import { run, temporaryFolder, until } from '../support/processes.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { readEvents } from './events.ts';
import { type Benchmark, check, type Figures, percentile } from './figures.ts';
import { cpuSeconds } from './meter.ts';
import { mqttPort, registerFleet, Swarm } from './swarm.ts';

const IMAGE_BYTES = 1_500_000;
const ROUND_TRIP_MS = 100;
/** The ESP32 port's, in firmware/lib/twinseal/src/esp32. */
const AS_ON_A_BOARD = 'CFLAGS=-O1 -DPOSIX_INBOX_SIZE=2048 -DPOSIX_UPDATE_WINDOW=3';
const READERS = 100;
const READINGS_PER_SECOND = 200;
const ROUNDS = 3;
const PHASE_MS = 8000;

const key = makeKey();

async function release(server: ServerProcess, board: string, image: Buffer): Promise<void> {
  const published = await publish(server.admin, { key, board, version: '2', image });
  check(published.status === 201, published.text);
}

async function rollOut(server: ServerProcess, thingIds: string[]): Promise<string> {
  const started = await server.admin.post(ROLLOUTS, { version: '2', select: { thingIds } });
  check(started.status === 201, started.text);
  return `${ROLLOUTS}/${JSON.parse(started.text).id}`;
}

/** The C library, from the rollout's start until the new image is confirmed. */
async function oneDevice(server: ServerProcess): Promise<Figures> {
  const program = await build('host', 'BUILD=build/board-inbox', AS_ON_A_BOARD);
  const start = readFileSync(program);
  await release(server, 'posix', Buffer.concat([start, randomBytes(IMAGE_BYTES - start.length)]));
  const relay = await startHostileRelay(server.mqttUrl);
  relay.meddle = (packet, pass) => void setTimeout(pass, ROUND_TRIP_MS / 2, packet);
  const { bundle, path } = await server.register('bench:board');
  const keyFile = join(temporaryFolder(), 'release.pub');
  writeFileSync(path, JSON.stringify({ ...bundle, broker: { ...bundle.broker, url: relay.url } }));
  writeFileSync(keyFile, key.pem);
  const board = run(program, [path, '--release-key', keyFile]);
  await until('the first reading', () => board.stdout.includes('stored the first reading'));

  const [startedAt, before] = [performance.now(), relay.bytes.up + relay.bytes.down];
  await rollOut(server, ['bench:board']);
  await until('the update', () => board.stdout.includes('Update: installed'), 300_000);
  const seconds = (performance.now() - startedAt) / 1000;
  const overhead = (100 * (relay.bytes.up + relay.bytes.down - before - IMAGE_BYTES)) / IMAGE_BYTES;
  await board.stop();
  relay.close();
  return {
    seconds: { name: '1.5 MB at a 100 ms round trip', value: seconds, unit: 's', atMost: 60 },
    overhead: { name: 'MQTT bytes beyond the image, both ways', value: overhead, unit: '%', atMost: 10 },
  };
}

async function memory(): Promise<Figures> {
  const program = run(await build('update_ram'), []);
  check((await program.exited) === 0, program.stderr);
  const { state, heap, stack } = JSON.parse(program.stdout);
  return {
    ram: { name: 'Extra RAM: state, and peak heap', value: state + heap, unit: 'bytes', atMost: 8192 },
    stack: { name: 'Stack of the signature check', value: stack, unit: 'bytes' },
  };
}

/** Times readings while a rollout runs and while it is halted, in turns, so that other load touches both alike. */
async function manyDevices(server: ServerProcess, count: number): Promise<Figures> {
  const bundles = await registerFleet(server, READERS + count);
  const port = mqttPort(server);
  const readers = await Swarm.connect(bundles.splice(0, READERS), { port, qos: 0 });
  await release(server, 'bench', randomBytes(IMAGE_BYTES));
  const fleet = run('nice', [
    process.execPath,
    ...process.execArgv,
    join(import.meta.dirname, 'updating-fleet.ts'),
  ]);
  fleet.child.stdin.end(JSON.stringify({ bundles, port, pem: key.pem }));
  await until('the updating devices', () => fleet.stdout, 600_000);

  const [quiet, updating]: [number[], number[]] = [[], []];
  let delays: number[] = [];
  const stopReading = await readEvents(server, (lines) => {
    const now = performance.now();
    for (const [, sentAt] of lines.matchAll(/"sentAt":([\d.]+)/g)) delays.push(now - Number(sentAt));
  });
  const stopSending = readers.pace(READINGS_PER_SECOND, () => ({ probe: { sentAt: performance.now() } }));
  /** Gives the server's CPU seconds meanwhile. */
  const time = async (into: number[]): Promise<number> => {
    const before = cpuSeconds(server.process);
    delays = into;
    await sleep(PHASE_MS);
    delays = [];
    return cpuSeconds(server.process) - before;
  };
  let extraCpu = 0;
  let path: string | undefined;
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(PHASE_MS);
    extraCpu -= await time(quiet);
    if (path) await server.admin.post(`${path}/resume`);
    path ??= await rollOut(
      server,
      bundles.map(({ thingId }) => thingId),
    );
    extraCpu += await time(updating);
    await server.admin.post(`${path}/halt`);
  }
  stopSending();
  stopReading();
  readers.close();
  await fleet.stop();

  const { bytes, devices } = JSON.parse(fleet.stdout.trim().split('\n').at(-1) ?? '');
  const ratio = (fraction: number): number => percentile(updating, fraction) / percentile(quiet, fraction);
  return {
    quiet: { name: 'A reading with no update under way, median', value: percentile(quiet, 0.5), unit: 'ms' },
    median: { name: `The same with ${count} devices updating`, value: ratio(0.5), unit: '×', atMost: 2 },
    p99: { name: 'The same for the 99th percentile', value: ratio(0.99), unit: '×', atMost: 2 },
    cpu: {
      name: "The server's extra CPU meanwhile",
      value: (100_000 * extraCpu) / (ROUNDS * PHASE_MS),
      unit: '% of a core',
    },
    devices: { name: 'Devices that got chunks', value: devices, unit: '', atLeast: count },
    served: { name: 'Images served meanwhile', value: bytes / (ROUNDS * PHASE_MS * 1000), unit: 'MB/s' },
  };
}

export const updates: Benchmark = async (scale) => {
  const server = await startServerProcess();
  const figures = {
    ...(await oneDevice(server)),
    ...(await memory()),
    ...(await manyDevices(server, Math.ceil(1000 * scale))),
  };
  await server.stop();
  return figures;
};
