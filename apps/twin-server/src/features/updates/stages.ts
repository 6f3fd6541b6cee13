import { clock } from '../../base/time/clock.ts';
import type { Store } from '../../storage/contract/collection.ts';
import { fail } from './progress.ts';
import { type RolloutRecord, rolloutRecords, updateRecords, updatesByState } from './record.ts';
import type { UpdateState } from './schemas.ts';

/** Three times a trial's usual five minutes, after which the device should have reported a rollback. */
const SILENT_AFTER_MS = 15 * 60_000;
/** By then, the server that was entering its devices has stopped. */
const PREPARING_LIMIT_MS = 3_600_000;

/** Moves each rollout on from what is stored, so any server can take over at any moment. */
export async function advanceRollouts(data: Store): Promise<void> {
  for (const rollout of [...data.all(rolloutRecords).values()]) {
    if (rollout.state === 'running') await failSilentDevices(data, rollout);
    const changes = await nextStep(data, rollout);
    if (!changes) continue;
    await data.transact((transaction) => {
      const current = transaction.get(rolloutRecords, rollout.id);
      const isUnchanged = current?.state === rollout.state && current.stageBeganAt === rollout.stageBeganAt;
      if (isUnchanged) transaction.write(rolloutRecords, rollout.id, { ...current, ...changes });
    });
  }
}

async function nextStep(data: Store, rollout: RolloutRecord): Promise<Partial<RolloutRecord> | undefined> {
  const { id, state, stage, stageSizes, stageBeganAt, stageSeconds, watchedSince, watchSeconds } = rollout;
  if (state === 'preparing' && clock.since(stageBeganAt) > PREPARING_LIMIT_MS) return { state: 'cancelled' };
  if (state !== 'running') return undefined;
  // A device goes through the states in the order given, so one that moves on meanwhile is still found.
  const hasAny = async (states: UpdateState[], inStage: number | '' = ''): Promise<boolean> => {
    for (const each of states) {
      const query = { index: updatesByState, prefix: `${id}/${each}/${inStage}`, pageSize: 1 };
      for await (const _page of data.scan(updateRecords, query)) return true;
    }
    return false;
  };
  if (!(await hasAny(['waiting', 'loading', 'on-trial'])))
    return { state: 'finished', watchedSince: undefined };
  if (stage === stageSizes.length) return undefined;

  const next = { stage: stage + 1, stageBeganAt: clock.now(), watchedSince: undefined };
  if (watchedSince !== undefined) {
    const isWatched = clock.since(watchedSince) >= watchSeconds * 1000;
    return isWatched && !(await hasAny(['on-trial'])) ? next : undefined;
  }
  const isThrough = !(await hasAny(['waiting', 'loading', 'on-trial'], stage));
  const hasProof = await hasAny(['installed'], stage);
  if (!hasProof) return isThrough ? next : undefined;
  return isThrough || clock.since(stageBeganAt) >= stageSeconds * 1000
    ? { watchedSince: clock.now() }
    : undefined;
}

async function failSilentDevices(data: Store, { id }: RolloutRecord): Promise<void> {
  for await (const page of data.scan(updateRecords, { index: updatesByState, prefix: `${id}/on-trial/` })) {
    const overdue = page.filter(({ value }) => clock.since(value.at) > SILENT_AFTER_MS);
    if (overdue.length === 0) continue;
    await data.transact((transaction) => {
      for (const { key } of overdue) {
        const update = transaction.get(updateRecords, key);
        if (update?.state === 'on-trial') fail(transaction, update, 'silent');
      }
    });
  }
}
