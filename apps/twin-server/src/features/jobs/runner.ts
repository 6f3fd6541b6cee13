import { clock } from '../../base/time/clock.ts';
import { changesOf } from '../../core/changes/kind.ts';
import { partitionOfKey } from '../../storage/contract/partitions.ts';
import { type JobRecord, jobRecords, openCount } from './record.ts';
import { Run, type RunParts } from './run.ts';
import { isStaging } from './stages.ts';

const REVIEW_MS = 500;
/** For this long after a job has ended, a late reply still settles a command that was `unknown`. */
const LATE_REPLIES_MS = 3_600_000;

export const jobChanges = changesOf(jobRecords);

/** Keeps a `Run` going for each unfinished job whose id lies in one of this server's partitions. */
export function runJobs(parts: RunParts): void {
  const { data, cluster, changes, lifecycle } = parts;
  const runs = new Map<string, Run>();
  const stopping = new Map<string, Promise<unknown>>();
  let unfollow: (() => void) | undefined;

  function end(id: string): void {
    const stopped = runs.get(id)?.stop();
    runs.delete(id);
    if (stopped)
      stopping.set(
        id,
        stopped.finally(() => stopping.delete(id)),
      );
  }

  function review(id: string): void {
    const job = data.get(jobRecords, id);
    if (!job || !hasWork(job) || !cluster.partitions.has(partitionOfKey(id))) {
      end(id);
    } else if (!stopping.has(id)) {
      const run = runs.get(id) ?? new Run(parts, job);
      runs.set(id, run);
      run.wake();
    }
  }

  function reviewAll(): void {
    for (const id of data.all(jobRecords).keys()) review(id);
  }

  lifecycle.add({
    start() {
      unfollow = changes.follow(jobChanges, 'all', ({ key }) => review(key));
      reviewAll();
    },
    async stop() {
      unfollow?.();
      for (const id of runs.keys()) end(id);
      await Promise.all(stopping.values());
    },
  });
  cluster.onHandover((_gained, lost) => {
    for (const id of runs.keys()) if (lost.includes(partitionOfKey(id))) end(id);
  });
  lifecycle.every(REVIEW_MS, reviewAll);
}

function hasWork(job: JobRecord): boolean {
  if (job.storage !== 'stored') return false;
  if (job.isRetrying || openCount(job) > 0 || isStaging(job)) return true;
  const awaitsReplies = job.action.type === 'command' && job.counts.unknown > 0;
  return awaitsReplies && clock.since(job.finishedAt ?? 0) < LATE_REPLIES_MS;
}
