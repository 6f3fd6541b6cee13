import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type {
  CommandOutcome,
  Declaration,
  DeviceStatus,
  Downlink,
  Membership,
  Profile,
  Reading,
  RefusalKind,
  ServerHost,
  Start,
  VersionedKey,
} from '@twinseal/envelope';
import { downTopic } from '@twinseal/envelope';
import type { JsonObject } from '../../base/json/json.ts';
import type { Settings } from '../../base/settings/settings.ts';
import { clock } from '../../base/time/clock.ts';
import { desiredDigest } from '../../core/devices/desired.ts';
import type { Device } from '../../core/devices/device.ts';
import { type LinkStatus, linkStatuses } from '../../core/devices/link-status.ts';
import type { Registry } from '../../core/devices/registry.ts';
import type { Residents } from '../../core/devices/residents.ts';
import type { SecurityEvents } from '../../core/events/events.ts';
import { touchThing } from '../../core/twins/readings.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Store } from '../../storage/contract/collection.ts';
import type { Transport } from '../broker/transport.ts';
import type { Dispatcher, Outgoing } from '../commands/dispatcher.ts';
import type { Dealer } from '../groups/dealer.ts';
import type { Intake } from '../intake/intake.ts';
import { listRefusals, sortDeclarations } from './declarations.ts';
import type { Pauses } from './pauses.ts';
import { noteStart } from './starts.ts';
import type { Tap } from './tap.ts';

export interface HostParts {
  /** Only where other servers could take over. */
  readonly pauses?: Pauses | undefined;
  readonly data: Store;
  readonly registry: Registry;
  readonly residents: Residents;
  readonly events: SecurityEvents;
  readonly intake: Intake;
  readonly dispatcher: Dispatcher;
  readonly dealer: Dealer;
  readonly tap: Tap;
  readonly transport: Transport;
  readonly settings: Pick<Settings, 'topicPrefix'>;
  failed(error: unknown): void;
}

/** Ties the envelope's server end, which knows only the protocol, to twins, keys and commands. */
export class LinkHost implements ServerHost<Device, Outgoing> {
  readonly #parts: HostParts;
  /** By handle: the digest of the desired values that a device has yet to answer. */
  readonly #desiredSent = new Map<string, string>();

  constructor(parts: HostParts) {
    this.#parts = parts;
  }

  now(): number {
    return clock.now();
  }

  monotonic(): number {
    return performance.now();
  }

  random(length: number): Uint8Array {
    return randomBytes(length);
  }

  device(handle: string): Device | undefined {
    return this.#parts.residents.byHandle(handle)?.device;
  }

  publish(handle: string, frame: Uint8Array, message?: Downlink): void {
    const { tap, transport, settings } = this.#parts;
    tap.sent(handle, frame, message);
    transport.publish(downTopic(settings.topicPrefix, handle), frame);
  }

  refused(kind: RefusalKind, device: Device | undefined, detail: string): void {
    // What waited for a paused server may belong to sessions that devices have since opened with another.
    const named = kind === 'replay' && this.#parts.pauses?.isRecovering() ? 'stale-session' : kind;
    this.#parts.tap.refused(named);
    this.#parts.events.report(named, device, detail);
  }

  failed(error: unknown): void {
    this.#parts.failed(error);
  }

  opened(device: Device, profile: Profile, start: Start): void {
    const { heartbeat, sleeps, rotates, joinsGroups } = profile;
    this.#parts.intake.add({
      sender: device,
      run: (transaction) => noteStart(transaction, device.thingId, profile, start),
    });
    this.#heard(device, {
      sessionAt: clock.now(),
      heartbeat,
      sleeps,
      canRotate: rotates,
      canJoinGroups: joinsGroups,
    });
  }

  status(device: Device, { heartbeat, refused }: DeviceStatus): void {
    this.#heard(device, { heartbeat, refusedFrames: refused });
  }

  reading(device: Device, reading: Reading): void {
    this.#parts.intake.reading(device, reading);
  }

  settle(device: Device, boot: string, floor: number): Promise<number> {
    return this.#parts.intake.settle(device, boot, floor);
  }

  knownDigest(device: Device): string | undefined {
    return this.#parts.residents.byHandle(device.handle)?.digest;
  }

  declared(device: Device, digest: string, declarations: Declaration[]): void {
    this.#note(device, { digest, ...sortDeclarations(declarations) });
  }

  desired(device: Device): JsonObject {
    const desired = this.#parts.residents.byHandle(device.handle)?.desired ?? {};
    this.#desiredSent.set(device.handle, desiredDigest(desired));
    return desired;
  }

  desiredAnswered(device: Device, refusals: JsonObject): void {
    const desiredAnswered = this.#desiredSent.get(device.handle);
    this.#desiredSent.delete(device.handle);
    this.#note(device, { desiredAnswered, desiredRefusals: listRefusals(refusals) });
  }

  nextCommand(device: Device): Outgoing | undefined {
    return this.#parts.dispatcher.next(device.handle);
  }

  markSent(_device: Device, command: Outgoing): Promise<boolean> {
    return this.#parts.dispatcher.markSent(command);
  }

  commandEnded(command: Outgoing, outcome: CommandOutcome): void {
    this.#parts.dispatcher.ended(command, outcome);
  }

  wantsRotation(device: Device): boolean {
    return device.wantsRotation;
  }

  storePendingKey(device: Device, key: VersionedKey, basis: number): Promise<boolean> {
    return this.#parts.registry.storePendingKey(device, key, basis);
  }

  promote(device: Device, version: number): Promise<boolean> {
    return this.#parts.registry.promote(device, version);
  }

  memberships(device: Device): readonly Membership[] {
    return this.#parts.dealer.memberships(device.handle);
  }

  #heard(device: Device, news: LinkStatus): void {
    this.#parts.intake.add({ sender: device, run: (transaction) => touchThing(transaction, device.thingId) });
    this.#note(device, news);
  }

  /** Stores those of `news` that are new. */
  #note(device: Device, news: LinkStatus): void {
    const { thingId } = device;
    this.#parts.intake.add({
      sender: device,
      run: (transaction) => {
        if (!findThing(transaction, thingId)) return;
        const known = new Map(Object.entries(transaction.get(linkStatuses, thingId) ?? {}));
        const changed = Object.entries(news).filter(
          ([field, value]) => !isDeepStrictEqual(known.get(field), value),
        );
        if (changed.length > 0) transaction.write(linkStatuses, thingId, Object.fromEntries(changed));
      },
    });
  }
}
