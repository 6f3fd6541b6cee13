import type { ChangeFeed } from '../../core/changes/feed.ts';
import { changesOf } from '../../core/changes/kind.ts';
import { legacyRecords } from '../../core/devices/legacy-record.ts';
import type { Deletion } from '../../core/twins/deletion.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { Binding, BrokerLogin } from '../bindings/binding.ts';
import type { Addressee } from '../commands/commands.ts';
import { hasPassword, type LegacyDevices } from './devices.ts';
import { type GatewayParts, LegacyGateway } from './gateway.ts';

type Parts = GatewayParts &
  Pick<Foundation, 'lifecycle'> & { readonly changes: ChangeFeed; readonly deletion: Deletion };

/** The older, weaker format, for devices that cannot be flashed again. */
export class LegacyBinding implements Binding {
  readonly #devices: LegacyDevices;
  readonly #gateway: LegacyGateway;

  constructor(parts: Parts) {
    const { changes, lifecycle, deletion, devices, dispatcher, transport, failed } = parts;
    const gateway = lifecycle.add(new LegacyGateway(parts));
    this.#devices = devices;
    this.#gateway = gateway;

    dispatcher.onQueued((handle) => gateway.sendCommands(handle).catch(failed));
    deletion.before((thingId, subject) => devices.forget(subject, thingId));
    changes.follow(changesOf(legacyRecords), 'all', ({ key, before }) => {
      void transport.resubscribe();
      if (!before) return;
      transport.kick(before.handle);
      dispatcher.recheck(before.handle);
      devices.dropStatus(key).catch(failed);
    });
  }

  filters(): string[] {
    return [...this.#devices.topics.keys()];
  }

  receive(topic: string, payload: Uint8Array): boolean {
    if (!this.#devices.topics.has(topic)) return false;
    this.#gateway.receive(topic, payload);
    return true;
  }

  login(handle: string): BrokerLogin | undefined {
    const device = this.#devices.byHandle(handle);
    return (
      device && {
        thingId: device.thingId,
        uplink: device.topic,
        check: (password) => (hasPassword(device, password) ? 'accepted' : 'auth-failure'),
        onPublish: () => 'deny',
        mayRead: (topic) => topic === device.commandTopic,
      }
    );
  }

  addressee(_reader: Reader, thingId: string): Addressee | undefined {
    const device = this.#devices.byThingId(thingId);
    if (device?.fixedNonce === undefined) return device;
    return {
      handle: device.handle,
      refusal: 'A legacy device with a fixed nonce cannot be sent commands safely.',
    };
  }

  isActive(_reader: Reader, _thingId: string, handle: string): boolean {
    return this.#devices.byHandle(handle) !== undefined;
  }
}
