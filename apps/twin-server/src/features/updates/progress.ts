import { randomInt } from 'node:crypto';
import { record as audit } from '../../core/audit/audit.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import { REASON_TEXTS, type Reason } from './reasons.ts';
import {
  firmwareOf,
  type RolloutRecord,
  rolloutRecords,
  type UpdateRecord,
  updateKey,
  updateRecords,
  updatesIn,
} from './record.ts';

export function newAttempt(): number {
  return randomInt(1, 2 ** 32);
}

export function move(
  transaction: Transaction,
  update: UpdateRecord,
  changes: Pick<UpdateRecord, 'state'> & Partial<Pick<UpdateRecord, 'reason' | 'percent' | 'attempt'>>,
): void {
  const next = { ...update, reason: undefined, ...changes, at: transaction.now };
  if (next.state === update.state && next.percent === update.percent && next.reason === update.reason) return;
  transaction.write(updateRecords, updateKey(update.thingId, update.rolloutId), next);
}

export function halt(
  transaction: Transaction,
  rollout: RolloutRecord,
  haltReason: string,
  actor = 'server',
): void {
  transaction.write(rolloutRecords, rollout.id, {
    ...rollout,
    state: 'halted',
    haltReason,
    watchedSince: undefined,
  });
  audit(transaction, { actor, action: 'firmware.halt', target: rollout.id, detail: { reason: haltReason } });
}

/** The failure that is one too many halts the rollout in the same commit, so no device is offered it after. */
export function fail(transaction: Transaction, update: UpdateRecord, reason: Reason): void {
  move(transaction, update, { state: 'failed', reason });
  const found = transaction.get(rolloutRecords, update.rolloutId);
  if (update.state === 'failed' || found?.state !== 'running') return;
  const rollout = { ...found, failures: found.failures + 1 };
  if (rollout.failures <= rollout.maxFailures) {
    transaction.write(rolloutRecords, rollout.id, rollout);
    return;
  }
  const lead = rollout.failures === 1 ? 'A device failed.' : `${rollout.failures} devices failed. The last:`;
  halt(transaction, rollout, `${lead} ${REASON_TEXTS[reason]}`);
}

/** Counts a crash against the rollout that brought the version which crashed. */
export function noteCrash(
  transaction: Transaction,
  crash: { thingId: string; version: string | null },
): void {
  const { thingId, version } = crash;
  const update = updatesIn(transaction, thingId, firmwareOf(transaction, thingId).followed).find(
    ({ state, rolloutId }) =>
      (state === 'installed' || state === 'on-trial') &&
      transaction.get(rolloutRecords, rolloutId)?.version === version,
  );
  if (update) fail(transaction, update, 'crashed');
}
