import { downTopic, upFilter } from '@twinseal/envelope';
import type { Principal } from '../access/principal.ts';
import { openTransport } from '../broker/open.ts';
import type { Transport } from '../broker/transport.ts';
import { PARTITION_COUNT } from '../cluster/cluster.ts';
import { Commands } from '../commands/commands.ts';
import { Dispatcher } from '../commands/dispatcher.ts';
import { addCommandRoutes } from '../commands/routes.ts';
import { failureLog } from '../link/failures.ts';
import { Intake } from '../link/intake.ts';
import { SealedLink } from '../link/link.ts';
import { addLinkMetrics } from '../link/metrics.ts';
import { addLinkRoutes } from '../link/routes.ts';
import { deviceRules } from '../link/rules.ts';
import type { LinkView } from '../link/schemas.ts';
import { linkStatuses } from '../link/status.ts';
import { Tap } from '../link/tap.ts';
import { viewLink } from '../link/view.ts';
import { isLive, things } from '../things/record.ts';
import type { Access } from './access.ts';
import type { Core } from './core.ts';
import type { Devices } from './devices.ts';
import type { Twins } from './twins.ts';

export interface Link {
  readonly commands: Commands;
  readonly transport: Transport;
  /** A device's link as one user may see it. */
  linkView(principal: Principal, thingId: string): LinkView | undefined;
}

export async function addLink(parts: Core & Access & Twins & Devices): Promise<Link> {
  const { settings, data, cluster, lifecycle, registry, events, guard } = parts;
  const prefix = settings.topicPrefix;
  const failed = failureLog(parts.log);
  const intake = new Intake(parts, events, failed);
  const dispatcher = new Dispatcher(parts, failed);
  const tap = new Tap(cluster, prefix);
  const link = new SealedLink(parts, {
    data,
    registry,
    events,
    intake,
    dispatcher,
    tap,
    failed,
    send: (handle, frame) => transport.publish(downTopic(prefix, handle), frame),
    memberships: () => [],
  });
  const transport = await openTransport(parts, {
    receiver: link,
    rules: deviceRules(prefix, registry, events),
    filters: () =>
      cluster.partitions.size === PARTITION_COUNT
        ? [upFilter(prefix)]
        : [...cluster.partitions].map((partition) => upFilter(prefix, partition)),
  });
  const commands = new Commands(data, (thingId) => {
    const device = registry.byThingId(thingId);
    return (
      device && { handle: device.handle, refusal: device.revoked ? 'The device is revoked.' : undefined }
    );
  });

  registry.onChange((handle, device) => {
    if (!device || device.revoked) transport.kick(handle);
  });
  data.watch(things, ({ key, before, after }) => {
    if (isLive(after) || !isLive(before)) return;
    data
      .transact((transaction) => {
        commands.forget(transaction, key);
        if (transaction.get(linkStatuses, key)) transaction.write(linkStatuses, key, null);
      })
      .catch(failed);
  });
  lifecycle.every(1000, () => tap.tidy());
  lifecycle.every(500, () =>
    dispatcher.sweep((handle) => registry.byHandle(handle)?.revoked === false).catch(failed),
  );

  parts.readiness.set('broker', () => transport.connected);
  addLinkMetrics(parts.metrics, link, intake, transport);
  addCommandRoutes(parts, commands);
  addLinkRoutes({
    ...parts,
    tap,
    handleOf: (thingId) => registry.byThingId(thingId)?.handle,
    broker: () => ({
      kind: transport.kind,
      connected: transport.connected,
      clients: transport.clients,
      sessions: link.end.sessionCount,
    }),
  });
  return { commands, transport, linkView: (principal, thingId) => viewLink(data, guard, principal, thingId) };
}
