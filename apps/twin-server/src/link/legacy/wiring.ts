import { legacyRecords } from '../../core/devices/legacy-record.ts';
import { linkStatuses } from '../../core/devices/link-status.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import type { Core } from '../../main/core.ts';
import type { Twins } from '../../main/twins.ts';
import type { Transport } from '../broker/transport.ts';
import { type GatewayParts, LegacyGateway } from './gateway.ts';

type Parts = Core & Twins & Omit<GatewayParts, 'publish'> & { readonly transport: Transport };

export function addLegacyGateway(parts: Parts): LegacyGateway {
  const { vault, lifecycle, things, devices, dispatcher, transport, failed } = parts;
  const gateway = new LegacyGateway({
    ...parts,
    publish: (topic, payload) => transport.publish(topic, payload),
  });
  lifecycle.add({ stop: () => gateway.stop() });
  dispatcher.onQueued((handle) => gateway.sendCommands(handle).catch(failed));
  things.onDelete((thingId, actor) => devices.forget(actor.subject, thingId));
  vault.watch(legacyRecords, ({ key, before }) => {
    void transport.resubscribe();
    if (!before) return;
    transport.kick(before.handle);
    dropStatus(parts, key).catch(failed);
  });
  return gateway;
}

/** Without a link status the thing shows as having no device. */
function dropStatus({ data, vault }: Core, thingId: string): Promise<void> {
  return data.transact((transaction) => {
    const hasDevice = vault.get(legacyRecords, thingId) ?? vault.get(deviceRecords, thingId);
    if (!hasDevice && transaction.get(linkStatuses, thingId)) transaction.write(linkStatuses, thingId, null);
  });
}
