import { clock } from '../../base/time/clock.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Store } from '../../storage/contract/store.ts';
import {
  isWaiting,
  type JobRecord,
  jobRecords,
  PAGE_SIZE,
  pagesOf,
  readPage,
  type Stages,
} from './record.ts';

export function stageStart({ stages }: JobRecord): number {
  return stages ? (stages.current - 1) * stages.size : 0;
}

/** Items from this position on wait for a later stage. */
export function stageEnd({ stages, total }: JobRecord): number {
  return stages ? stages.current * stages.size : total;
}

export function stageCount({ stages, total }: JobRecord): number {
  return stages ? Math.ceil(total / stages.size) : 1;
}

export function isStaging({ stages, cancel }: JobRecord): boolean {
  return stages?.state === 'running' && !cancel;
}

/** The devices that the present stage still waits for. */
export function holdingUp(reader: Reader, job: JobRecord): string[] {
  const start = stageStart(job);
  return pagesOf(job, start, stageEnd(job)).flatMap((page) =>
    readPage(reader, job.id, page)
      .filter((item, index) => page * PAGE_SIZE + index >= start && item.awaited && isWaiting(item))
      .map(({ thingId }) => thingId),
  );
}

export function afterStage(job: JobRecord, stages: Stages): Stages {
  if (stages.current >= stageCount(job)) return { ...stages, state: 'finished' };
  return { ...stages, state: 'running', current: stages.current + 1, askedAt: null };
}

/** Goes on to the next stage, or halts. Call it once every device of the stage of `asked` has been asked. */
export function stepStages(data: Store, asked: JobRecord): Promise<void> {
  return data.transact((transaction) => {
    const job = transaction.get(jobRecords, asked.id);
    if (!job?.stages || !isStaging(job) || job.isRetrying) return;
    const { stages } = job;
    if (stages.current !== asked.stages?.current) return;
    let next: Stages;
    if (holdingUp(transaction, job).length === 0) next = afterStage(job, stages);
    else if (stages.askedAt === null) next = { ...stages, askedAt: transaction.now };
    else if (clock.since(stages.askedAt) >= stages.seconds * 1000) next = { ...stages, state: 'halted' };
    else return;
    transaction.write(jobRecords, job.id, { stages: next });
  });
}
