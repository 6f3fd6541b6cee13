import { handleOfUpTopic, partitionOf, ServerEnd } from '@twinseal/envelope';
import { sameJson } from '../../base/json/merge.ts';
import type { Device } from '../../core/devices/device.ts';
import { things } from '../../core/twins/record.ts';
import type { Core } from '../../main/core.ts';
import type { Outgoing } from '../commands/dispatcher.ts';
import { desiredOf } from './declarations.ts';
import { type HostParts, LinkHost } from './host.ts';

const TICK_MS = 250;

/** Feeds the envelope's server end with frames, and with the changes that it must tell devices of. */
export class SealedLink {
  readonly end: ServerEnd<Device, Outgoing>;
  framesReceived = 0;
  readonly #core: Core;
  readonly #parts: HostParts;

  constructor(core: Core, parts: HostParts) {
    const { data, cluster, lifecycle } = core;
    const { registry, dispatcher, dealer } = parts;
    const end = new ServerEnd(new LinkHost(parts));
    this.end = end;
    this.#core = core;
    this.#parts = parts;

    cluster.onHandover((gained, lost) => end.resetPartitions(new Set([...gained, ...lost])));
    registry.onChange((handle) => end.refresh(handle));
    dispatcher.onQueued((handle) => end.refresh(handle));
    dealer.onDealt((handle) => end.groupsChanged(handle));
    data.watch(things, ({ key, change, before, after }) => {
      if (change.op === 'reading' || change.op === 'seen') return;
      const device = registry.byThingId(key);
      if (device && !sameJson(desiredOf(before?.thing), desiredOf(after?.thing)))
        end.desiredChanged(device.handle);
    });
    lifecycle.add({ stop: () => end.close() });
    lifecycle.every(TICK_MS, () => end.tick());
  }

  receive(topic: string, payload: Uint8Array): void {
    const { settings, cluster } = this.#core;
    const { tap, events } = this.#parts;
    const handle = handleOfUpTopic(settings.topicPrefix, topic);
    this.framesReceived++;
    if (handle === undefined) {
      events.report('unknown-device', undefined, 'A payload arrived on a topic that names no device.');
    } else if (cluster.partitions.has(partitionOf(handle))) {
      tap.received(handle, payload, this.end.receive(handle, payload));
    }
  }
}
