import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { Aedes } from 'aedes';
import { runTool } from '../emulation/tools.ts';
import { idOf } from '../model/algorithms.ts';
import type { LabAlgorithm, LongRun, RoundTrip } from '../model/schemas.ts';
import { Transcript } from '../model/transcript.ts';
import type { HostBuilder } from './host-builder.ts';
import type { Job } from './target.ts';

const TRIPS_PER_SAMPLE = 10;
const LINK_CIPHERS = ['ascon-aead128', 'aes-128-gcm'];

/** A broker of the lab's own, on a free loopback port, for as long as `work` takes. */
async function withBroker<Result>(work: (port: string) => Promise<Result>): Promise<Result> {
  const broker = await Aedes.createBroker();
  const server = createServer({ noDelay: true }, broker.handle).listen(0, '127.0.0.1');
  try {
    await once(server, 'listening');
    return await work(String((server.address() as AddressInfo).port));
  } finally {
    broker.close();
    server.close();
  }
}

async function timeTrips(
  { plan, algorithms, progress }: Job,
  program: string,
  port: string,
): Promise<RoundTrip[]> {
  progress(0.65, 'Timing round trips through an MQTT broker');
  const args = [plan.samples * TRIPS_PER_SAMPLE, ...plan.sizes].map(String);
  const transcript = new Transcript();
  transcript.add((await runTool(program, ['round-trip', port, ...args])).stdout.toString());
  return algorithms.flatMap(({ id: algorithm }) =>
    plan.sizes.flatMap((size) => {
      const nanoseconds = transcript.figure(algorithm, 'trip', size);
      return nanoseconds ? { algorithm, size, nanoseconds } : [];
    }),
  );
}

/** Turns the running totals of `load` lines into rates. */
function longRunOf({ id: algorithm }: LabAlgorithm, size: number, output: string): LongRun {
  const run: LongRun = {
    algorithm,
    size,
    seconds: [],
    cpuPercent: [],
    residentKilobytes: [],
    tripsPerSecond: [],
  };
  let last = { milliseconds: 0, cpuMicroseconds: 0, trips: 0 };
  for (const [, name = '', ...numbers] of output.split('\n').map((line) => line.split(' '))) {
    if (idOf(name) !== algorithm) continue;
    const [milliseconds = 0, cpuMicroseconds = 0, kilobytes = 0, trips = 0] = numbers.map(Number);
    const span = milliseconds - last.milliseconds;
    run.seconds.push(Math.round(milliseconds) / 1000);
    run.cpuPercent.push(Math.round((cpuMicroseconds - last.cpuMicroseconds) / span) / 10);
    run.residentKilobytes.push(kilobytes);
    run.tripsPerSecond.push(Math.round(((trips - last.trips) * 1000) / span));
    last = { milliseconds, cpuMicroseconds, trips };
  }
  return run;
}

async function runLong(
  { plan, algorithms, progress }: Job,
  builder: HostBuilder,
  port: string,
): Promise<LongRun[]> {
  const { longRunSeconds: seconds, sizes } = plan;
  const chosen = algorithms.filter(({ id }) => seconds > 0 && (plan.algorithms ?? LINK_CIPHERS).includes(id));
  const size = Math.max(...sizes);
  const runs: LongRun[] = [];
  // A process each, so that one cipher's memory is not charged to the next.
  for (const algorithm of chosen) {
    const [program, started] = [await builder.program([algorithm]), performance.now()];
    const onOutput = (): void => {
      const elapsed = Math.min(seconds, Math.round((performance.now() - started) / 1000));
      const fraction = (runs.length + elapsed / seconds) / chosen.length;
      progress(0.7 + 0.3 * fraction, `Long run of ${algorithm.name}: ${elapsed} of ${seconds} s`);
    };
    const options = { onOutput, timeoutMs: (seconds + 60) * 1000 };
    const { stdout } = await runTool(program, ['long-run', port, String(seconds), String(size)], options);
    runs.push(longRunOf(algorithm, size, stdout.toString()));
  }
  return runs;
}

export async function measureOverMqtt(
  job: Job,
  builder: HostBuilder,
): Promise<{ roundTrips: RoundTrip[]; longRuns: LongRun[] }> {
  const algorithms = job.algorithms.filter(({ kind }) => ['baseline', 'aead', 'cipher'].includes(kind));
  if (algorithms.length === 0) return { roundTrips: [], longRuns: [] };
  const program = await builder.program(algorithms);
  return withBroker(async (port) => ({
    roundTrips: await timeTrips({ ...job, algorithms }, program, port),
    longRuns: await runLong({ ...job, algorithms }, builder, port),
  }));
}
