import {
  downTopic,
  groupTopic,
  handleOfUpTopic,
  type Peer,
  partitionOf,
  ServerEnd,
  type ServerExtension,
  upFilter,
  upTopic,
} from '@twinseal/envelope';
import { sameJson } from '../../base/json/merge.ts';
import type { ChangeFeed } from '../../core/changes/feed.ts';
import { desiredOf } from '../../core/devices/desired.ts';
import type { Device } from '../../core/devices/device.ts';
import { thingEdits } from '../../core/twins/changes.ts';
import { PARTITION_COUNT } from '../../storage/contract/cluster.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { Binding, BrokerLogin } from '../bindings/binding.ts';
import type { Addressee } from '../commands/commands.ts';
import type { Outgoing } from '../commands/dispatcher.ts';
import { type HostParts, LinkHost } from './host.ts';

const TICK_MS = 250;

type Parts = HostParts &
  Pick<Foundation, 'settings' | 'cluster' | 'lifecycle'> & { readonly changes: ChangeFeed };

/** Twinseal's own format. It feeds the envelope's server end with frames, and with the changes that devices must hear of. */
export class SealedBinding implements Binding {
  readonly #end: ServerEnd<Device, Outgoing>;
  readonly #parts: Parts;
  readonly #prefix: string;

  constructor(parts: Parts) {
    const { changes, cluster, lifecycle, registry, dispatcher, dealer, transport } = parts;
    const end = new ServerEnd(new LinkHost(parts));
    this.#end = end;
    this.#parts = parts;
    this.#prefix = parts.settings.topicPrefix;

    cluster.onHandover((gained, lost) => end.resetPartitions(new Set([...gained, ...lost])));
    registry.onChange((handle) => {
      end.refresh(handle);
      if (!this.isActive(handle)) transport.kick(handle);
    });
    dispatcher.onQueued((handle) => end.refresh(handle));
    dealer.onDealt((handle) => end.groupsChanged(handle));
    changes.follow(thingEdits, 'all', ({ key, before, after }) => {
      const device = registry.byThingId(key);
      if (device && !sameJson(desiredOf(before?.thing), desiredOf(after?.thing)))
        end.desiredChanged(device.handle);
    });
    lifecycle.add({ stop: () => end.close() });
    lifecycle.every(TICK_MS, () => end.tick());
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
    const device = this.#parts.registry.byThingId(thingId);
    return device && this.#end.peer(device.handle, ability);
  }

  filters(): string[] {
    const { partitions } = this.#parts.cluster;
    if (partitions.size === PARTITION_COUNT) return [upFilter(this.#prefix)];
    return [...partitions].map((partition) => upFilter(this.#prefix, partition));
  }

  receive(topic: string, payload: Uint8Array): boolean {
    const { cluster, tap } = this.#parts;
    const handle = handleOfUpTopic(this.#prefix, topic);
    if (handle === undefined) return false;
    if (cluster.partitions.has(partitionOf(handle)))
      tap.received(handle, payload, this.#end.receive(handle, payload));
    return true;
  }

  brokerReconnected(): void {
    this.#end.brokerReconnected();
  }

  /** A device reaches its own topics and those of its groups. */
  login(handle: string): BrokerLogin | undefined {
    const { registry, dealer } = this.#parts;
    const device = registry.byHandle(handle);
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

  addressee(thingId: string): Addressee | undefined {
    const device = this.#parts.registry.byThingId(thingId);
    return device?.revoked ? { handle: device.handle, refusal: 'The device is revoked.' } : device;
  }

  isActive(handle: string): boolean {
    return this.#parts.registry.byHandle(handle)?.revoked === false;
  }
}
