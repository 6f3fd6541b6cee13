import type { Certificates } from '../base/tls/certificates.ts';
import type { Core } from '../core/core.ts';
import type { Foundation } from '../storage/foundation.ts';
import { Acknowledgements } from './acks/acknowledgements.ts';
import { scheduleAnnouncements } from './acks/announcer.ts';
import { BacklogExtension } from './backlog/extension.ts';
import { forgetLogLedger } from './backlog/record.ts';
import { Bindings } from './bindings/bindings.ts';
import { brokerRules } from './bindings/broker-rules.ts';
import { openTransport } from './broker/open.ts';
import type { Transport } from './broker/transport.ts';
import { Commands, forgetCommands } from './commands/commands.ts';
import { Dispatcher } from './commands/dispatcher.ts';
import { Dealer } from './groups/dealer.ts';
import { scheduleRenewal } from './groups/renewal.ts';
import { failureLog } from './intake/failures.ts';
import { Intake } from './intake/intake.ts';
import { LegacyBinding } from './legacy/binding.ts';
import { LegacyDevices } from './legacy/devices.ts';
import { LiveChannel } from './live/live.ts';
import { addLinkMetrics } from './metrics.ts';
import { SealedBinding } from './sealed/binding.ts';
import { Tap } from './sealed/tap.ts';

const SWEEP_MS = 500;
const CLAIMS_MS = 30_000;

/** What the link layer offers to those above it. */
export interface Link {
  readonly transport: Transport;
  readonly bindings: Pick<Bindings, 'addFirst'>;
  readonly sealed: SealedBinding;
  readonly legacyDevices: LegacyDevices;
  readonly commands: Commands;
  readonly live: LiveChannel;
  readonly acks: Acknowledgements;
  readonly tap: Tap;
}

/** A payload goes from the transport to its binding, which opens it, and on to the intake, which commits it. */
export async function openLink(
  foundation: Foundation,
  core: Pick<
    Core,
    'changes' | 'restores' | 'residents' | 'deletion' | 'events' | 'secrets' | 'registry' | 'brokerAddress'
  >,
  certificates: Certificates | undefined,
): Promise<Link> {
  const { settings, log, metrics, lifecycle, readiness, cluster, data, vault } = foundation;
  const { changes, restores, residents, deletion, events, secrets, registry, brokerAddress } = core;
  const failed = failureLog(log);
  const intake = new Intake(foundation, events, failed);
  const dispatcher = new Dispatcher({
    data,
    cluster,
    changes,
    restores,
    failed,
    canReach: (reader, { thingId, handle }) => bindings.isActive(reader, thingId, handle),
  });
  const dealer = new Dealer(foundation, changes, secrets);
  const tap = new Tap(cluster, settings.topicPrefix);
  const legacyDevices = new LegacyDevices({ settings, changes, data, vault, secrets, brokerAddress });
  const bindings: Bindings = new Bindings({ events, intake, failed });
  const commands = new Commands(data, changes, (reader, thingId) => bindings.addressee(reader, thingId));

  scheduleRenewal(dealer, { lifecycle, cluster, residents, failed });
  const transport = await openTransport(
    { settings, log, lifecycle, readiness, cluster, brokerAddress, certificates },
    { receiver: bindings, rules: brokerRules(bindings, events), filters: () => bindings.filters() },
  );

  const forBindings = { lifecycle, changes, cluster, events, intake, dispatcher, transport, failed };
  const sealed = bindings.add(
    new SealedBinding({ ...forBindings, settings, data, registry, residents, dealer, tap }),
  );
  bindings.add(new LegacyBinding({ ...forBindings, vault, secrets, deletion, devices: legacyDevices }));

  sealed.extend(new BacklogExtension(intake));
  deletion.alongWith(forgetLogLedger);
  deletion.alongWith(forgetCommands);
  lifecycle.every(1000, () => tap.tidy());
  lifecycle.add({ start: () => dispatcher.sweep().catch(failed) });
  lifecycle.every(SWEEP_MS, () => dispatcher.sweep().catch(failed));
  readiness.set('broker', () => transport.connected);
  addLinkMetrics(metrics, { bindings, sealed, intake, transport });

  const acks = new Acknowledgements(cluster);
  lifecycle.every(CLAIMS_MS, () => acks.labels.review());
  scheduleAnnouncements(foundation, changes, acks);
  const live = new LiveChannel({ data, cluster, commands, acks, failed });
  return { transport, bindings, sealed, legacyDevices, commands, live, acks, tap };
}
