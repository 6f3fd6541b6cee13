import type { Transport } from '../broker/transport.ts';
import type { Core } from '../server/core.ts';
import type { Twins } from '../server/twins.ts';
import { type GatewayParts, LegacyGateway } from './gateway.ts';
import { legacyRecords } from './record.ts';

type Parts = Core & Twins & Omit<GatewayParts, 'publish'> & { readonly transport: Transport };

export function addLegacyGateway(parts: Parts): LegacyGateway {
  const { vault, lifecycle, things, devices, dispatcher, transport, failed } = parts;
  const gateway = new LegacyGateway({
    ...parts,
    publish: (topic, payload) => transport.publish(topic, payload),
  });
  lifecycle.add({ stop: () => gateway.stop() });
  dispatcher.onQueued((handle) => gateway.sendCommands(handle).catch(failed));
  things.onDelete((thingId) => devices.forget(thingId));
  vault.watch(legacyRecords, ({ before }) => {
    if (before) transport.kick(before.handle);
    void transport.resubscribe();
  });
  return gateway;
}
