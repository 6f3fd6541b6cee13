import {
  admitBacklog,
  BACKLOG,
  type BacklogMessage,
  decodePatch,
  type ExtensionMessage,
  type Peer,
  readBacklog,
  type ServerExtension,
  withBoot,
} from '@twinseal/envelope';
import type { Device } from '../../core/devices/device.ts';
import { noteIncident, refusalAt } from '../../core/twins/incidents.ts';
import { applyLogged, type ReadingOutcome } from '../../core/twins/readings.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import type { Intake } from '../intake/intake.ts';
import { incidentsOf } from './incidents.ts';
import { logLedgers } from './record.ts';

interface Stored {
  readonly next: number;
  readonly lost: number;
  readonly outcomes: readonly Pick<ReadingOutcome, 'result' | 'reason'>[];
}

/** Takes the readings that a device kept in its log into history, each once and at the time it was taken. */
export class BacklogExtension implements ServerExtension<Device> {
  readonly deviceAbility = BACKLOG.deviceAbility;
  readonly serverAbility = BACKLOG.serverAbility;
  readonly uplinks = [BACKLOG.uplink];
  readonly #intake: Intake;

  constructor(intake: Intake) {
    this.#intake = intake;
  }

  /** This runs before the session counts as a sign of life, so `lastSeen` is still that of the boot before. */
  opened({ device, boot }: Peer<Device>): void {
    const { thingId } = device;
    this.#intake.add({
      sender: device,
      run(transaction) {
        const [thing, known] = [findThing(transaction, thingId), transaction.get(logLedgers, thingId)];
        const ledger = thing && withBoot(known, boot, thing);
        if (ledger && ledger !== known) transaction.write(logLedgers, thingId, ledger);
      },
    });
  }

  receive(peer: Peer<Device>, uplink: ExtensionMessage & { now: number }): void {
    const [message, sealedAt] = [readBacklog(uplink), peer.unixTime(uplink.now)];
    const intake = this.#intake;
    // Live readings come first. The device sends this again.
    if (intake.busy) return;
    intake.add({
      sender: peer.device,
      run: (transaction) => store(transaction, peer, message, sealedAt),
      done(stored: Stored | undefined) {
        if (!stored) return;
        intake.reportLost(peer.device, stored.lost);
        for (const outcome of stored.outcomes) intake.account(peer.device, { lost: 0, ...outcome });
        peer.send({ number: BACKLOG.ack, name: 'backlog-ack', items: [stored.next] });
      },
    });
  }
}

function store(
  transaction: Transaction,
  { device, boot, profile }: Peer<Device>,
  message: BacklogMessage,
  sealedAt: number,
): Stored | undefined {
  const { thingId, handle, formerHandles } = device.record;
  const [thing, known] = [findThing(transaction, thingId), transaction.get(logLedgers, thingId)];
  if (!thing) return undefined;
  const admission = admitBacklog(known, message, {
    boot,
    sealedAt,
    driftPpm: profile.drift,
    registeredAt: thing.created,
    handles: [handle, ...formerHandles],
    live: thing.ledger,
  });
  const { ledger, lost, readings } = admission;
  const outcomes = readings.map(({ patch: bytes, takenAt, uncertaintyMs }): Stored['outcomes'][number] => {
    const { patch, problem } = decodePatch(bytes);
    if (problem !== undefined)
      return { result: 'invalid', reason: `A logged reading was not valid: ${problem}` };
    return applyLogged(transaction, thing, { patch, takenAt, uncertaintyMs });
  });
  const refusals = readings.flatMap(({ takenAt }, index) =>
    outcomes[index]?.result === 'applied' ? [] : refusalAt(takenAt),
  );
  for (const incident of [...incidentsOf(known, message, admission, sealedAt), ...refusals])
    noteIncident(transaction, thingId, incident);
  const last = readings.at(-1);
  const latest =
    last && message.batch ? { run: message.batch.origin.run, takenAt: last.takenAt } : known?.latest;
  transaction.write(logLedgers, thingId, { ...ledger, ...(latest && { latest }) });
  return { next: ledger.next, lost, outcomes };
}
