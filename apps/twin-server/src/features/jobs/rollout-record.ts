import { deviceRecords, isActive } from '../../core/devices/record.ts';
import { type Reader, records } from '../../storage/contract/collection.ts';
import type { Rollout } from './schemas.ts';

const HOLDING_UP_SHOWN = 20;

/** A device, and the key that it is to leave behind. */
export type Target = readonly [thingId: string, handle: string, keyVersion: number];

export interface RolloutRecord
  extends Pick<Rollout, 'id' | 'by' | 'startedAt' | 'state' | 'stage' | 'stages' | 'total'> {
  readonly stageSeconds: number;
  /** Set once the devices of this stage have been asked. It waits for those that could hear then. */
  readonly asked?: { readonly at: number; readonly reachable: readonly Target[] } | undefined;
}

/** By id, and by `id/stage`. Stages count from 1. */
export const rolloutRecords = records<RolloutRecord>('rollouts');
export const rolloutStages = records<readonly Target[]>('rollout-stages');

function progressOf(vault: Reader, [thingId, handle, keyVersion]: Target): 'rotated' | 'waiting' | 'skipped' {
  const record = vault.get(deviceRecords, thingId);
  if (record?.handle !== handle) return 'skipped';
  if (record.key.version > keyVersion) return 'rotated';
  return isActive(record) && record.rotationWishedAt !== undefined ? 'waiting' : 'skipped';
}

export function holdingUp(vault: Reader, { asked }: RolloutRecord): string[] {
  return (asked?.reachable ?? [])
    .filter((target) => progressOf(vault, target) === 'waiting')
    .map(([id]) => id);
}

/** Progress is read from the keys themselves, so it cannot disagree with them. */
export function viewRollout(data: Reader, vault: Reader, rollout: RolloutRecord): Rollout {
  const { asked, stageSeconds: _stageSeconds, ...facts } = rollout;
  const counts = { rotated: 0, waiting: 0, skipped: 0 };
  for (let stage = 1; stage <= (asked ? rollout.stage : rollout.stage - 1); stage++) {
    for (const target of data.get(rolloutStages, `${rollout.id}/${stage}`) ?? [])
      counts[progressOf(vault, target)]++;
  }
  return {
    ...facts,
    ...counts,
    holdingUp: isOver(rollout) ? [] : holdingUp(vault, rollout).slice(0, HOLDING_UP_SHOWN),
  };
}

export function isOver({ state }: RolloutRecord): boolean {
  return state === 'finished' || state === 'cancelled';
}

export function afterStage(rollout: RolloutRecord): RolloutRecord {
  if (rollout.stage === rollout.stages) return { ...rollout, state: 'finished' };
  return { ...rollout, state: 'running', stage: rollout.stage + 1, asked: undefined };
}
