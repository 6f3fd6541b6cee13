import { downTopic, upFilter } from '@twinseal/envelope';
import { addLegacyRoutes } from '../api/legacy/routes.ts';
import { addCommandRoutes } from '../api/link/command-routes.ts';
import { addLinkRoutes } from '../api/link/routes.ts';
import type { LinkView } from '../api/link/schemas.ts';
import { viewLink } from '../api/link/view.ts';
import { linkStatuses } from '../core/devices/link-status.ts';
import type { Principal } from '../core/identity/principal.ts';
import { findThing, isLive, things } from '../core/twins/record.ts';
import { openTransport } from '../link/broker/open.ts';
import type { Transport } from '../link/broker/transport.ts';
import { type Addressee, Commands } from '../link/commands/commands.ts';
import { Dispatcher } from '../link/commands/dispatcher.ts';
import { addGroups } from '../link/groups/wiring.ts';
import { failureLog } from '../link/intake/failures.ts';
import { Intake } from '../link/intake/intake.ts';
import { LegacyDevices } from '../link/legacy/devices.ts';
import type { LegacyGateway } from '../link/legacy/gateway.ts';
import { addLegacyGateway } from '../link/legacy/wiring.ts';
import { SealedLink } from '../link/sealed/link.ts';
import { addLinkMetrics } from '../link/sealed/metrics.ts';
import { brokerRules } from '../link/sealed/rules.ts';
import { Tap } from '../link/sealed/tap.ts';
import { PARTITION_COUNT } from '../storage/contract/cluster.ts';
import { addDrillRoute } from '../tools/drill/routes.ts';
import type { Access } from './access.ts';
import type { Core } from './core.ts';
import type { Devices } from './devices.ts';
import type { Twins } from './twins.ts';

type Parts = Core & Access & Twins & Devices;

const SWEEP_MS = 500;

export interface Link {
  readonly commands: Commands;
  readonly transport: Transport;
  /** A device's link as one user may see it. */
  linkView(principal: Principal, thingId: string): LinkView | undefined;
}

/** A reading goes from the transport to `SealedLink`, which opens it, and on to `Intake`, which commits it. */
export async function addLink(parts: Parts): Promise<Link> {
  const { app, settings, data, cluster, lifecycle, registry, events } = parts;
  const prefix = settings.topicPrefix;
  const failed = failureLog(parts.log);
  const intake = new Intake(parts, events, failed);
  const dispatcher = new Dispatcher(parts, failed);
  const tap = new Tap(cluster, prefix);
  const dealer = addGroups(parts, failed);
  const legacy = new LegacyDevices(parts);
  const send = (handle: string, frame: Uint8Array): void =>
    transport.publish(downTopic(prefix, handle), frame);
  const link = new SealedLink(parts, {
    data,
    registry,
    events,
    intake,
    dispatcher,
    dealer,
    tap,
    failed,
    send,
  });

  const transport = await openTransport(parts, {
    receiver: {
      receive(topic, payload) {
        try {
          (legacy.topics.has(topic) ? gateway : link).receive(topic, payload);
        } catch (error) {
          failed(error);
        }
      },
      reconnected: () => link.end.brokerReconnected(),
      get busy() {
        return intake.busy;
      },
    },
    rules: brokerRules(prefix, { registry, events, dealer, legacy }),
    filters: () => [...upFilters(prefix, cluster.partitions), ...legacy.topics.keys()],
  });
  const gateway: LegacyGateway = addLegacyGateway({
    ...parts,
    devices: legacy,
    intake,
    dispatcher,
    transport,
    failed,
  });
  const commands = new Commands(data, (thingId) => addresseeOf(parts, legacy, thingId));
  const isActive = (handle: string): boolean =>
    registry.byHandle(handle)?.revoked === false || legacy.byHandle(handle) !== undefined;

  registry.onChange((handle) => isActive(handle) || transport.kick(handle));
  forgetDeletedThings(parts, commands, failed);
  lifecycle.every(1000, () => tap.tidy());
  lifecycle.every(SWEEP_MS, () => dispatcher.sweep(isActive).catch(failed));
  parts.readiness.set('broker', () => transport.connected);

  addLinkMetrics(parts.metrics, link, intake, transport);
  addLinkRoutes({ ...parts, link, tap, transport });
  addCommandRoutes(parts, commands);
  addLegacyRoutes(app, legacy);
  addDrillRoute({ ...parts, commands, tap, transport });
  return { commands, transport, linkView: (principal, thingId) => viewLink(parts, principal, thingId) };
}

function upFilters(prefix: string, partitions: ReadonlySet<number>): string[] {
  if (partitions.size === PARTITION_COUNT) return [upFilter(prefix)];
  return [...partitions].map((partition) => upFilter(prefix, partition));
}

/** A thing that is moving from a legacy key to a bundle has both for a while. The sealed link goes first. */
function addresseeOf({ registry }: Parts, legacy: LegacyDevices, thingId: string): Addressee | undefined {
  const device = registry.byThingId(thingId);
  const old = legacy.byThingId(thingId);
  if (device && !device.revoked) return device;
  if (old?.fixedNonce !== undefined) {
    return {
      handle: old.handle,
      refusal: 'A legacy device with a fixed nonce cannot be sent commands safely.',
    };
  }
  return old ?? (device && { handle: device.handle, refusal: 'The device is revoked.' });
}

/** A later thing of the same id must inherit neither commands nor declarations. */
function forgetDeletedThings({ data }: Parts, commands: Commands, failed: (error: unknown) => void): void {
  data.watch(things, ({ key, before, after }) => {
    if (isLive(after) || !isLive(before)) return;
    data
      .transact((transaction) => {
        // Every server does this, and one that lags may find the later thing in place already.
        const upTo = findThing(transaction, key) ? (after?.modified ?? 0) : Infinity;
        commands.forget(transaction, key, upTo);
        const status = transaction.get(linkStatuses, key);
        if (status && (status.sessionAt ?? Infinity) <= upTo) transaction.write(linkStatuses, key, null);
      })
      .catch(failed);
  });
}
