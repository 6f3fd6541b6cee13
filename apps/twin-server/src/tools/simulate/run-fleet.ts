import { setTimeout as sleep } from 'node:timers/promises';
import type { Bundle } from '@twinseal/device';
import { Client, type ClientOptions } from '../../base/cli/client.ts';
import { print, printable } from '../../base/cli/output.ts';
import { ApiError, SetupError } from '../../base/errors.ts';
import type { Registration, Suite } from '../../core/devices/schemas.ts';
import { KINDS, type Kind } from './kinds.ts';
import { SimulatedDevice } from './simulated-device.ts';

const BATCH = 250;
const PROGRESS_MS = 5000;
const FAREWELL_MS = 10_000;

export interface FleetOptions extends ClientOptions {
  readonly count: number;
  readonly kind?: Kind;
  readonly interval: number;
  readonly duration?: number;
  readonly namespace: string;
  readonly suite?: Suite;
  readonly brokerUrl?: string;
}

/** Registers simulated devices, or takes up those of an earlier run, and runs them until stopped. */
export async function runFleet(options: FleetOptions): Promise<void> {
  const client = new Client(options);
  const fleet: SimulatedDevice[] = [];
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  const progress = setInterval(() => console.error(summary(tally(fleet))), PROGRESS_MS);
  try {
    await launch(client, options, fleet, stopping.signal);
    console.error(`${fleet.length} simulated devices are running. Ctrl-C stops them.`);
    const duration = options.duration === undefined ? undefined : options.duration * 1000;
    do await sleep(duration ?? PROGRESS_MS, undefined, stopping).catch(() => undefined);
    while (duration === undefined && !stopping.signal.aborted);

    for (const simulated of fleet) simulated.stop();
    const unfinished = fleet.filter(({ device }) => device.held > 0);
    const flushed = Promise.allSettled(unfinished.map(({ device }) => device.flush()));
    await Promise.race([flushed, sleep(FAREWELL_MS, undefined, { ref: false })]);
    const result = tally(fleet);
    print(options, result, summary(result));
    if (result.readings === 0 && !stopping.signal.aborted)
      throw new SetupError('No device reached the server.');
  } finally {
    clearInterval(progress);
    for (const simulated of fleet) simulated.stop();
    await Promise.all(fleet.map(({ device }) => device.close()));
  }
}

async function launch(
  client: Client,
  options: FleetOptions,
  fleet: SimulatedDevice[],
  stop: AbortSignal,
): Promise<void> {
  const { count, namespace, suite, interval, brokerUrl } = options;
  const problems = new Set<string>();
  const mention = (problem: string): void => {
    if (problems.size < 20 && !problems.has(problem)) console.error(printable(problem));
    if (problems.size < 20) problems.add(problem);
  };
  const kinds = options.kind ? [options.kind] : KINDS;
  const kindOf = (index: number): Kind => kinds[index % kinds.length] ?? 'climate';
  for (let first = 0; first < count && !stop.aborted; first += BATCH) {
    const registrations = Array.from(
      { length: Math.min(BATCH, count - first) },
      (_, offset): Registration => {
        const kind = kindOf(first + offset);
        const thingId = `${namespace}:${kind}-${Math.floor((first + offset) / kinds.length) + 1}`;
        return { thingId, suite, simulated: true, attributes: { kind } };
      },
    );
    for (const [offset, bundle] of (await bundlesFor(client, registrations)).entries()) {
      const broker = { ...bundle.broker, url: brokerUrl ?? bundle.broker.url };
      const simulated = new SimulatedDevice({ ...bundle, broker }, kindOf(first + offset), interval);
      simulated.device.on('problem', mention);
      fleet.push(simulated);
    }
    // A pause keeps the connections within the broker's listen backlog.
    if (fleet.length < count) await sleep(250);
  }
}

async function bundlesFor(client: Client, devices: Registration[]): Promise<Bundle[]> {
  try {
    return (await client.call<{ items: Bundle[] }>('POST', '/api/fleet/devices/batch', { devices })).items;
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== 'devices:device.conflict') throw error;
  }
  const bundles: Bundle[] = [];
  for (const device of devices) bundles.push(await takeUp(client, device));
  return bundles;
}

async function takeUp(client: Client, registration: Registration): Promise<Bundle> {
  const path = `/api/fleet/devices/${encodeURIComponent(registration.thingId)}`;
  const known = await client.call<{ simulated: boolean }>('GET', path).catch((error) => {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  });
  if (known === undefined) return client.call<Bundle>('POST', '/api/fleet/devices', registration);
  if (known.simulated) return client.call<Bundle>('GET', `${path}/bundle`);
  throw new SetupError(`${registration.thingId} is a real device. Choose another --namespace.`);
}

function tally(fleet: SimulatedDevice[]): {
  devices: number;
  online: number;
  readings: number;
  held: number;
} {
  const total = { devices: fleet.length, online: 0, readings: 0, held: 0 };
  for (const { device, taken } of fleet) {
    total.online += Number(device.online);
    total.readings += taken;
    total.held += device.held;
  }
  return total;
}

function summary({ devices, online, readings, held }: ReturnType<typeof tally>): string {
  return `${online} of ${devices} online, ${readings} readings taken, ${held} awaiting acknowledgement`;
}
