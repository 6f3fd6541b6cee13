import { clock } from '../../base/time/clock.ts';
import type { Store } from '../../storage/contract/store.ts';
import { type JobRecord, jobPages, jobRecords, openCount, pageKey, pagesOf } from './record.ts';

export const JOBS_KEPT_PER_USER = 100;
export const ITEMS_KEPT = 500_000;
const PAGES_PER_TRANSACTION = 50;
/** A job whose pages are not all stored after this long lost its server. Nothing of it has run. */
const ABANDONED_MS = 10 * 60_000;

/** Removes the jobs past the limits, and those that were never stored whole. */
export async function removeOldJobs(data: Store): Promise<void> {
  const jobs = [...data.all(jobRecords).values()];
  const leftovers = jobs.filter(
    ({ storage, createdAt }) =>
      storage === 'removing' || (storage === 'writing' && clock.since(createdAt) > ABANDONED_MS),
  );
  for (const job of [...leftovers, ...surplus(jobs.filter(({ storage }) => storage === 'stored'))])
    await removeJob(data, job);
}

/**
 * The user who holds the most items gives way first, so that nobody's jobs push out those of others.
 * A user's newest job stays, and so does one with devices that it has yet to ask.
 */
export function surplus(jobs: readonly JobRecord[]): JobRecord[] {
  const byUser = new Map<string, JobRecord[]>();
  for (const job of jobs) if (byUser.get(job.by)?.push(job) === undefined) byUser.set(job.by, [job]);
  const users = [...byUser.values()].map((own) => ({
    jobs: own.length,
    items: own.reduce((sum, job) => sum + weightOf(job), 0),
    spare: own
      .toSorted((one, other) => one.createdAt - other.createdAt)
      .slice(0, -1)
      .filter(({ counts, isRetrying }) => counts.pending === 0 && !isRetrying)
      .sort((one, other) => Math.sign(openCount(one)) - Math.sign(openCount(other))),
  }));
  const removed: JobRecord[] = [];
  for (;;) {
    const isFull = users.reduce((sum, { items }) => sum + items, 0) > ITEMS_KEPT;
    const [user] = users
      .filter(({ jobs, spare }) => spare.length > 0 && (isFull || jobs > JOBS_KEPT_PER_USER))
      .sort((one, other) => other.items - one.items);
    const job = user?.spare.shift();
    if (!user || !job) return removed;
    user.jobs--;
    user.items -= weightOf(job);
    removed.push(job);
  }
}

function weightOf({ total, weight = total }: JobRecord): number {
  return weight;
}

export async function removeJob(data: Store, job: JobRecord): Promise<void> {
  await data.transact((transaction) => {
    if (transaction.get(jobRecords, job.id)) transaction.write(jobRecords, job.id, { storage: 'removing' });
  });
  for (const pages = pagesOf(job); pages.length > 0; ) {
    const some = pages.splice(0, PAGES_PER_TRANSACTION);
    await data.transact((transaction) => {
      for (const page of some) transaction.write(jobPages, pageKey(job.id, page), null);
    });
  }
  await data.transact((transaction) => transaction.write(jobRecords, job.id, null));
}
