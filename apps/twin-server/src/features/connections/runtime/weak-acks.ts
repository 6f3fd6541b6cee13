import type { ChangeKind } from '../../../core/changes/kind.ts';
import type { AckRequest } from '../../../core/entities/command.ts';
import { type GuardedEvent, guardedEvents } from '../../../core/twins/changes.ts';
import { forEachPoint } from '../../../core/twins/points.ts';
import type { ThingChange, ThingRecord } from '../../../core/twins/record.ts';
import type { Surroundings } from './surroundings.ts';
import type { RunningTarget } from './target.ts';

/** The writes that request custom acknowledgements. */
const awaitedWrites: ChangeKind<GuardedEvent & { hasValues: boolean }, ThingRecord, ThingChange> = {
  collection: guardedEvents.collection,
  skipsFrequent: true,
  describe(committed, reader) {
    const { change } = committed;
    const guarded = 'cause' in change && change.cause.acks && guardedEvents.describe(committed, reader);
    if (!guarded) return undefined;
    let hasValues = false;
    forEachPoint(change, () => {
      hasValues = true;
    });
    return { ...guarded, hasValues };
  },
};

/** Gives a connection's acknowledgements, as weak ones, for the signals that it will not send. */
export function giveWeakAcks(around: Surroundings, targets: readonly RunningTarget[]): void {
  const { services, declared, isOwner, signal } = around;
  const labels = [declared, ...targets.map(({ receipts }) => receipts.issuer)].flatMap((each) => each.labels);
  if (labels.length === 0 || !isOwner) return;
  const untilClosed = (stop: () => void): void => signal.addEventListener('abort', stop);

  function pass(
    thingId: string,
    request: AckRequest | undefined,
    takes: (target: RunningTarget) => boolean,
  ): void {
    if (!request?.labels.some((label) => labels.includes(label))) return;
    const idle = targets.filter((target) => !takes(target));
    for (const { receipts } of idle) receipts.issuer.pass(thingId, request);
    if (idle.length === targets.length) declared.pass(thingId, request);
  }

  untilClosed(
    services.changes.follow(awaitedWrites, 'all', (write) =>
      pass(write.event.thingId, write.event.cause.acks, (target) =>
        target.takesWrite(write, write.hasValues),
      ),
    ),
  );
  untilClosed(
    services.live.listen((broadcast, record, rightsOf) =>
      pass(
        broadcast.signal.thingId,
        broadcast.acks,
        (target) => target.hearing.live(broadcast, record, rightsOf) !== undefined,
      ),
    ),
  );
}
