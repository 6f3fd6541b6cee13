import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import { formerName } from '../../core/identity/removals.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { Needs } from '../feature.ts';
import { appendItems, type Item, type JobRecord, jobPages, jobRecords, newJob, openCount } from './record.ts';
import { removeJob } from './retention.ts';
import { jobChanges } from './runner.ts';

const ITEMS_PER_SLICE = 2000;
const STALL_MS = 60_000;

export type NewJob = Pick<JobRecord, 'action' | 'selection' | 'total' | 'weight' | 'stages'> & {
  /** Its items, as many at a time as one transaction should take. */
  readonly slices: Iterable<readonly Item[]> | AsyncIterable<readonly Item[]>;
  /** Read once the last slice is stored. */
  readonly siteIds: ReadonlySet<string>;
  /** Runs in the transaction that lets the job begin. */
  onBegin?(transaction: Transaction, job: JobRecord): void;
};

export function withItems(items: readonly Item[]): Pick<NewJob, 'total' | 'slices'> {
  const slices = Array.from({ length: Math.ceil(items.length / ITEMS_PER_SLICE) }, (_, index) =>
    items.slice(index * ITEMS_PER_SLICE, (index + 1) * ITEMS_PER_SLICE),
  );
  return { total: items.length, slices };
}

/** Stores jobs and what users decide about them, on any server. The runner of a job's partition does the work. */
export class Jobs {
  readonly #parts: Needs<'data' | 'changes'>;

  constructor(parts: Needs<'data' | 'changes'>) {
    this.#parts = parts;
  }

  /** Those that the user may see, newest first. */
  list(principal: Principal): JobRecord[] {
    return [...this.#parts.data.all(jobRecords).values()]
      .filter((job) => isShownTo(principal, job))
      .sort((one, other) => other.createdAt - one.createdAt);
  }

  get(principal: Principal, id: string): JobRecord {
    return findJob(this.#parts.data, principal, id);
  }

  /** The items of a job in order, a few pages at a time. */
  async *itemsOf({ id }: JobRecord): AsyncIterable<Item[]> {
    for await (const pages of this.#parts.data.scan(jobPages, { prefix: `${id}/`, pageSize: 10 }))
      yield pages.flatMap(({ value }) => value);
  }

  async create(
    principal: Principal,
    { slices, siteIds, onBegin, ...facts }: NewJob,
    id = randomUUID(),
  ): Promise<JobRecord> {
    const { data } = this.#parts;
    const job = newJob({ ...facts, id, by: principal.name, createdAt: clock.now() });
    await data.transact((transaction) => transaction.write(jobRecords, id, job));
    try {
      let position = 0;
      for await (const items of slices) {
        await data.transact((transaction) => appendItems(transaction, id, position, items));
        position += items.length;
      }
      await data.transact((transaction) => {
        if (transaction.get(jobRecords, id)?.storage !== 'writing') return;
        onBegin?.(transaction, job);
        transaction.write(jobRecords, id, { storage: 'stored', siteIds: [...siteIds] });
      });
    } catch (error) {
      await removeJob(data, job);
      throw error;
    }
    return this.get(principal, id);
  }

  /** Resolves once every item has started or been refused. */
  started(id: string): Promise<void> {
    const { data, changes } = this.#parts;
    return new Promise((resolve, reject) => {
      const stalled = setTimeout(() => {
        unfollow();
        const message = `The job is stored, but has not moved for ${STALL_MS / 1000} s.`;
        reject(
          new ApiError(503, 'jobs:job.stalled', message, `Follow or cancel it at /api/fleet/jobs/${id}.`),
        );
      }, STALL_MS).unref();
      const unfollow = changes.follow(jobChanges, [id], look);
      function look(): void {
        stalled.refresh();
        if (data.get(jobRecords, id)?.counts.pending) return;
        clearTimeout(stalled);
        unfollow();
        resolve();
      }
      look();
    });
  }

  /** Cancelling a job that has ended, or twice, changes nothing. */
  cancel(principal: Principal, id: string): Promise<JobRecord> {
    return this.#decide(principal, id, 'job.cancel', (job, at) =>
      mayCancel(job) ? { cancel: { by: principal.name, at, withdraws: true } } : undefined,
    );
  }

  /** Tries again, with the rights of this user, the items that surely had no effect. */
  retry(principal: Principal, id: string): Promise<JobRecord> {
    return this.#decide(principal, id, 'job.retry', (job, at) =>
      mayRetry(job) ? { isRetrying: true, cancel: null, run: { by: principal.name, at } } : undefined,
    );
  }

  #decide(
    principal: Principal,
    id: string,
    action: string,
    changeOf: (job: JobRecord, now: number) => Partial<JobRecord> | undefined,
  ): Promise<JobRecord> {
    return this.#parts.data.transact((transaction) => {
      const change = changeOf(findJob(transaction, principal, id), transaction.now);
      if (change) {
        transaction.write(jobRecords, id, change);
        audit(transaction, { actor: principal.subject, action, target: id });
      }
      return findJob(transaction, principal, id);
    });
  }
}

export function mayCancel(job: JobRecord): boolean {
  return (openCount(job) > 0 || job.isRetrying) && !job.cancel?.withdraws;
}

export function mayRetry({ counts, isRetrying }: JobRecord): boolean {
  return counts.failed + counts.expired > 0 && !isRetrying;
}

export function isShownTo(principal: Principal, { by, storage }: JobRecord): boolean {
  return storage === 'stored' && (by === principal.name || hasRole(principal, 'admin'));
}

function findJob(reader: Pick<Store, 'get'>, principal: Principal, id: string): JobRecord {
  const job = reader.get(jobRecords, id);
  if (job && isShownTo(principal, job)) return job;
  throw new ApiError(404, 'jobs:job.notfound', 'There is no job of yours with this id.');
}

/** The change that takes a removed user's name out of a job, if the job holds it. */
export function withoutUser({ by, run, cancel }: JobRecord, name: string): Partial<JobRecord> | undefined {
  if (![by, run.by, cancel?.by].includes(name)) return undefined;
  const renamed = (user: string): string => (user === name ? formerName(name) : user);
  return {
    by: renamed(by),
    run: { ...run, by: renamed(run.by) },
    cancel: cancel && { ...cancel, by: renamed(cancel.by) },
  };
}
