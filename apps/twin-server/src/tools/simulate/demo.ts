import { record as audit } from '../../core/audit/audit.ts';
import type { Device } from '../../core/devices/device.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Needs } from '../../features/feature.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { DEVICES, type DemoDevice, OWNER } from './demo-devices.ts';
import type { Kind } from './kinds.ts';
import type { DemoStatus } from './schemas.ts';
import { sharedPolicies } from './shared-policies.ts';
import type { SimulatedDevice } from './simulated-device.ts';

const INTERVAL_SECONDS = 2;

export type DemoParts = Needs<
  | 'settings'
  | 'log'
  | 'cluster'
  | 'data'
  | 'vault'
  | 'users'
  | 'fleet'
  | 'registry'
  | 'enrolment'
  | 'deletion'
  | 'bundles'
  | 'brokerAddress'
>;

/** A few simulated devices that run inside the server for as long as they are registered. */
export class DemoFleet {
  readonly #parts: DemoParts;
  /** By handle, so that a re-issue replaces a device and a revocation stops it. */
  readonly #running = new Map<string, SimulatedDevice>();
  #changes: Promise<unknown> = Promise.resolve();
  #isStopped = false;

  constructor(parts: DemoParts) {
    this.#parts = parts;
  }

  async status(): Promise<DemoStatus> {
    const count = (await this.#ours()).length;
    return { running: count > 0, count };
  }

  create(actor: string = OWNER.subject): Promise<DemoStatus> {
    return this.#inTurn(async () => {
      const ours = await this.#ours();
      const missing = DEVICES.filter((device) => !ours.includes(device));
      if (missing.length > 0) {
        await this.#parts.enrolment.register(
          OWNER,
          missing.map(({ thingId, name, kind }) => ({
            thingId,
            simulated: true,
            attributes: { name, kind },
          })),
        );
        await this.#parts.data.transact((transaction) => audit(transaction, { actor, action: 'demo.start' }));
      }
      await (await import('./demo-scene.ts')).setScene(this.#parts, actor);
    });
  }

  remove(actor: string): Promise<DemoStatus> {
    return this.#inTurn(async () => {
      await this.#keepOnly([]);
      const ours = (await this.#ours()).map(({ thingId }) => thingId);
      const shared = await sharedPolicies(this.#parts.data, ours);
      await Promise.all(
        ours.map((id) => this.#parts.deletion.remove(id, actor, { keepsPolicy: shared.has(id) })),
      );
      await (await import('./demo-scene.ts')).clearScene(this.#parts);
      await this.#parts.data.transact((transaction) => audit(transaction, { actor, action: 'demo.remove' }));
    });
  }

  /** Runs the devices that are registered, on one server of a cluster. */
  reconcile(): Promise<DemoStatus> {
    return this.#inTurn(async () => undefined);
  }

  stop(): Promise<DemoStatus> {
    this.#isStopped = true;
    return this.reconcile();
  }

  #inTurn(change: () => Promise<void>): Promise<DemoStatus> {
    const done = this.#changes.then(async () => {
      await change();
      const ours = this.#isStopped ? [] : await this.#ours();
      await this.#keepOnly(this.#parts.cluster.leads ? ours : []);
      return { running: ours.length > 0, count: ours.length };
    });
    this.#changes = done.catch(() => undefined);
    return done;
  }

  async #keepOnly(devices: DemoDevice[]): Promise<void> {
    const wanted: { device: Device; kind: Kind }[] = [];
    for (const { thingId, kind } of devices) {
      const device = await this.#parts.registry.find(thingId);
      if (device && !device.revoked) wanted.push({ device, kind });
    }
    for (const [handle, simulated] of this.#running) {
      if (wanted.some(({ device }) => device.handle === handle)) continue;
      this.#running.delete(handle);
      simulated.stop();
      await simulated.device.close();
    }
    for (const { device, kind } of wanted)
      if (!this.#running.has(device.handle)) await this.#launch(device, kind);
  }

  async #launch(device: Device, kind: Kind): Promise<void> {
    const { SimulatedDevice } = await import('./simulated-device.ts');
    const { brokerAddress, bundles, settings, log } = this.#parts;
    const { url, alternatives } = brokerAddress.locate();
    // Loopback keeps working when a laptop changes network.
    const loopback = alternatives.find((other) => other.startsWith('mqtt://127.') && !settings.brokerUrl);
    const simulated = new SimulatedDevice(bundles.of(device, loopback ?? url), kind, INTERVAL_SECONDS);
    simulated.device.once('problem', (problem) => log.warn({ thingId: device.thingId }, problem));
    this.#running.set(device.handle, simulated);
  }

  #ours(): Promise<DemoDevice[]> {
    return this.#parts.data.read((reader) => DEVICES.filter(({ thingId }) => isOurs(reader, thingId)));
  }
}

function isOurs(reader: Reader, thingId: string): boolean {
  const record = reader.get(deviceRecords, thingId);
  if (record?.owner !== OWNER.subject) return false;
  return (findThing(reader, thingId)?.created ?? Number.POSITIVE_INFINITY) <= record.issuedAt;
}
