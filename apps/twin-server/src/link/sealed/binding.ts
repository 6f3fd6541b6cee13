import {
  downTopic,
  groupTopic,
  handleOfUpTopic,
  LEFT_OUT_ABILITY,
  leftOutNotice,
  type Peer,
  partitionOf,
  ServerEnd,
  type ServerExtension,
  upFilter,
  upTopic,
} from '@twinseal/envelope';
import type { Device } from '../../core/devices/device.ts';
import { deviceRecords, isActive } from '../../core/devices/record.ts';
import { PARTITION_COUNT } from '../../storage/contract/cluster.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { Binding, BrokerLogin } from '../bindings/binding.ts';
import type { Addressee } from '../commands/commands.ts';
import type { Outgoing } from '../commands/dispatcher.ts';
import { type HostParts, LinkHost } from './host.ts';
import { Pauses } from './pauses.ts';
import { WaitingFrames } from './waiting-frames.ts';

const REVOKED = 'The device is revoked.';
const TICK_MS = 250;

type Parts = HostParts & Pick<Foundation, 'settings' | 'cluster' | 'lifecycle'>;

/** Twinseal's own format. It feeds the envelope's server end with frames, and with the changes that devices must hear of. */
export class SealedBinding implements Binding {
  readonly #end: ServerEnd<Device, Outgoing>;
  readonly #parts: Parts;
  readonly #prefix: string;
  readonly #waiting = new WaitingFrames();

  constructor(parts: Parts) {
    const { cluster, lifecycle, residents, dispatcher, dealer, transport } = parts;
    const pauses = parts.settings.databaseUrl === undefined ? undefined : new Pauses();
    const end = new ServerEnd(new LinkHost({ ...parts, pauses }));
    this.#end = end;
    this.#parts = parts;
    this.#prefix = parts.settings.topicPrefix;

    cluster.onHandover((gained, lost) => end.resetPartitions(new Set([...gained, ...lost])));
    residents.onKeyChange((handle) => {
      end.refresh(handle);
      dispatcher.recheck(handle);
      if (residents.byHandle(handle)?.device.revoked !== false) transport.kick(handle);
    });
    residents.onDesiredChange((handle) => end.desiredChanged(handle));
    dispatcher.onQueued((handle) => end.refresh(handle));
    dealer.onDealt((handle) => end.groupsChanged(handle));
    parts.intake.onLeftOut(({ handle }, reason) =>
      end.peer(handle, LEFT_OUT_ABILITY)?.send(leftOutNotice(reason)),
    );
    lifecycle.add({ stop: () => end.close() });
    lifecycle.every(TICK_MS, () => end.tick());
    if (pauses) lifecycle.every(TICK_MS, () => pauses.isRecovering());
  }

  get busy(): boolean {
    return this.#waiting.busy;
  }

  get sessionCount(): number {
    return this.#end.sessionCount;
  }

  /** Lets a feature take uplink types of its own, and answer them. */
  extend(extension: ServerExtension<Device>): void {
    this.#end.extend(extension);
  }

  /** The thing's device, if it has a session on this server and announced the bit `ability`. */
  peer(thingId: string, ability: number): Peer<Device> | undefined {
    const device = this.#parts.residents.byThingId(thingId)?.device;
    return device && this.#end.peer(device.handle, ability);
  }

  filters(): string[] {
    const { partitions } = this.#parts.cluster;
    if (partitions.size === PARTITION_COUNT) return [upFilter(this.#prefix)];
    return [...partitions].map((partition) => upFilter(this.#prefix, partition));
  }

  receive(topic: string, payload: Uint8Array): boolean {
    const { cluster, residents, failed } = this.#parts;
    const handle = handleOfUpTopic(this.#prefix, topic);
    if (handle === undefined) return false;
    if (!cluster.partitions.has(partitionOf(handle))) return true;
    // Frames for another server's sessions would look like replays to one that does not know it was replaced.
    if (residents.byHandle(handle) && !this.#waiting.has(handle) && !cluster.doubt)
      this.#open(handle, payload);
    else if (this.#waiting.add(handle, payload)) this.#openOnceLoaded(handle).catch(failed);
    return true;
  }

  brokerReconnected(): void {
    this.#end.brokerReconnected();
  }

  async load(handle: string): Promise<void> {
    const { residents } = this.#parts;
    if (!residents.byHandle(handle)) await residents.load(handle);
  }

  /** A device reaches its own topics and those of its groups. */
  login(handle: string): BrokerLogin | undefined {
    const { residents, dealer } = this.#parts;
    const device = residents.byHandle(handle)?.device;
    if (!device) return undefined;
    const prefix = this.#prefix;
    const uplink = upTopic(prefix, handle);
    const isOwnGroup = (topic: string): boolean =>
      dealer.groupsOf(handle).some(({ groupId }) => topic === groupTopic(prefix, groupId));
    return {
      thingId: device.thingId,
      uplink,
      check: (password) => device.checkPassword(password),
      onPublish(topic) {
        if (isOwnGroup(topic)) return 'allow';
        // A device that has just been taken out of a group may not know yet.
        return topic.startsWith(groupTopic(prefix, '')) ? 'discard' : 'deny';
      },
      mayRead: (topic) => topic === downTopic(prefix, handle) || topic === uplink || isOwnGroup(topic),
    };
  }

  addressee(reader: Reader, thingId: string): Addressee | undefined {
    const record = reader.get(deviceRecords, thingId);
    return record && { handle: record.handle, refusal: record.revocation && REVOKED };
  }

  isActive(reader: Reader, thingId: string, handle: string): boolean {
    const record = reader.get(deviceRecords, thingId);
    return isActive(record) && record.handle === handle;
  }

  #open(handle: string, frame: Uint8Array): void {
    this.#parts.tap.received(handle, frame, this.#end.receive(handle, frame));
  }

  async #openOnceLoaded(handle: string): Promise<void> {
    const { cluster } = this.#parts;
    try {
      await cluster.doubt;
      await this.load(handle);
    } catch (error) {
      this.#waiting.take(handle);
      throw error;
    }
    for (const frame of this.#waiting.take(handle))
      if (cluster.partitions.has(partitionOf(handle))) this.#open(handle, frame);
  }
}
