import { records, type Transaction } from '../../storage/contract/collection.ts';
import type { Store } from '../../storage/contract/store.ts';
import { appendItems, type Item, jobRecords, newJob } from './record.ts';
import type { Rollout } from './schemas.ts';
import { checkRotation } from './tasks/keys.ts';

// Version 1 stored rollouts in two collections of their own. A start turns each into a job of the same id.

/** A device, and the key that it is to leave behind. */
type Target = readonly [thingId: string, handle: string, keyVersion: number];

interface StoredRollout
  extends Pick<Rollout, 'id' | 'by' | 'startedAt' | 'state' | 'stage' | 'stages' | 'total'> {
  readonly stageSeconds: number;
  /** Set once the devices of this stage have been asked. It waits for those that could hear then. */
  readonly asked?: { readonly at: number; readonly reachable: readonly Target[] };
}

/** By id, and by `id/stage`. Stages count from 1. */
export const storedRollouts = records<StoredRollout>('rollouts');
export const storedStages = records<readonly Target[]>('rollout-stages');

export async function convertStoredRollouts(data: Store): Promise<void> {
  for (const id of [...data.all(storedRollouts).keys()]) {
    await data.transact((transaction) => {
      const rollout = transaction.get(storedRollouts, id);
      if (rollout) convert(transaction, rollout);
    });
  }
}

function convert(transaction: Transaction, rollout: StoredRollout): void {
  const { id, by, startedAt, state, total, asked } = rollout;
  const size = transaction.get(storedStages, `${id}/1`)?.length ?? total;
  const job = newJob({
    id,
    by,
    createdAt: startedAt,
    action: { type: 'rotate' },
    selection: {},
    total,
    stages: {
      size,
      seconds: rollout.stageSeconds,
      current: rollout.stage,
      askedAt: asked?.at ?? null,
      state: state === 'cancelled' ? 'running' : state,
    },
  });
  const cancel = state === 'cancelled' ? { by, at: startedAt, withdraws: false } : null;
  transaction.write(jobRecords, id, { ...job, cancel, storage: 'stored' });
  appendItems(transaction, id, 0, itemsOf(transaction, rollout));
  for (let stage = 1; stage <= rollout.stages; stage++)
    transaction.write(storedStages, `${id}/${stage}`, null);
  transaction.write(storedRollouts, id, null);
}

function itemsOf(transaction: Transaction, { id, stage, stages, asked }: StoredRollout): Item[] {
  const lastAsked = asked ? stage : stage - 1;
  const awaited = new Set(asked?.reachable.map(([thingId]) => thingId));
  return Array.from({ length: stages }, (_, index) => index + 1).flatMap((number) =>
    (transaction.get(storedStages, `${id}/${number}`) ?? []).map(([thingId, ...key]): Item => {
      if (number > lastAsked) return { thingId, state: 'pending' };
      const item = checkRotation(transaction, {
        thingId,
        state: 'queued',
        key,
        ...(awaited.has(thingId) && { awaited: true }),
      });
      return item.state === 'expired'
        ? { thingId, state: 'failed', reason: 'The device was skipped.' }
        : item;
    }),
  );
}
