import { formerName, type RemovedUser } from '../../core/identity/removals.ts';
import type { Store, Transaction } from '../../storage/contract/collection.ts';
import { ENDED_ROLLOUTS_KEPT } from './limits.ts';
import { halt } from './progress.ts';
import {
  firmwareOf,
  firmwareRecords,
  hasEnded,
  rolloutRecords,
  updateKey,
  updateRecords,
  updatesByState,
} from './record.ts';

/** For a thing that is being deleted. */
export function forgetFirmware(transaction: Transaction, thingId: string): void {
  const known = transaction.get(firmwareRecords, thingId);
  if (!known) return;
  for (const id of known.rolloutIds) transaction.write(updateRecords, updateKey(thingId, id), null);
  transaction.write(firmwareRecords, thingId, null);
}

/** A rollout acts on its author's word, so it halts until an admin has looked at it. */
export function forgetAuthor({ name, rewrite }: RemovedUser): Promise<void> {
  const halted = { state: 'halted', haltReason: 'Its author was removed.', watchedSince: undefined } as const;
  return rewrite(rolloutRecords, (rollout) =>
    rollout.by === name
      ? { ...rollout, by: formerName(name), ...(rollout.state === 'running' && halted) }
      : undefined,
  );
}

/** A rollout may have failed, or been cancelled, since the backup was made. */
export function haltAfterRestore(data: Store): Promise<void> {
  return data.transact((transaction) => {
    for (const id of data.all(rolloutRecords).keys()) {
      const rollout = transaction.get(rolloutRecords, id);
      if (rollout?.state === 'running') halt(transaction, rollout, 'The data was restored from a backup.');
    }
  });
}

/** The rollout's own record goes last, so that a removal which is cut short is taken up again. */
export async function removeOldRollouts(data: Store): Promise<void> {
  const ended = [...data.all(rolloutRecords).values()]
    .filter(hasEnded)
    .sort((a, b) => b.startedAt - a.startedAt);
  for (const { id } of ended.slice(ENDED_ROLLOUTS_KEPT)) {
    for await (const page of data.scan(updateRecords, { index: updatesByState, prefix: `${id}/` })) {
      await data.transact((transaction) => {
        for (const { value } of page) leave(transaction, value.thingId, id);
      });
    }
    await data.transact((transaction) => transaction.write(rolloutRecords, id, null));
  }
}

function leave(transaction: Transaction, thingId: string, rolloutId: string): void {
  const known = firmwareOf(transaction, thingId);
  transaction.write(updateRecords, updateKey(thingId, rolloutId), null);
  if (known.rolloutIds.includes(rolloutId))
    transaction.write(firmwareRecords, thingId, {
      ...known,
      rolloutIds: known.rolloutIds.filter((id) => id !== rolloutId),
    });
}
