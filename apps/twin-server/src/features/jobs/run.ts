import { setTimeout as sleep } from 'node:timers/promises';
import { partitionOfKey } from '../../storage/contract/partitions.ts';
import type { Needs } from '../feature.ts';
import { type AdvanceParts, advancePage, isUnsettled } from './advance.ts';
import { isRetriable, type JobRecord, jobRecords, pagesOf, readPage, writeItems } from './record.ts';
import { isStaging, stageEnd, stageStart, stepStages } from './stages.ts';
import { type TaskParts, taskOf } from './tasks/tasks.ts';

/** Lets a few replies gather, so that they share a transaction. */
const GATHER_MS = 20;

export type RunParts = AdvanceParts & TaskParts & Needs<'changes' | 'lifecycle'>;

/**
 * Drives one job. All that it knows follows from stored records: it looks at every item when it begins,
 * and the change feed then only tells it which to look at again.
 */
export class Run {
  readonly #parts: RunParts;
  readonly #jobId: string;
  readonly #unfollow: (() => void)[];
  /** The page of each thing whose changes matter. */
  readonly #watched = new Map<string, number>();
  /** By page, the things to look at. */
  readonly #due = new Map<number, Set<string> | 'all'>();
  /** The job as it was when its pages were last marked as due. */
  #planned: JobRecord | undefined;
  #working: Promise<void> | undefined;
  #isWoken = false;
  #isStopped = false;

  constructor(parts: RunParts, job: JobRecord) {
    this.#parts = parts;
    this.#jobId = job.id;
    this.#unfollow = taskOf(parts, job).follows.map((kind) =>
      parts.changes.follow(kind, 'all', (thingId) => this.#heardOf(thingId)),
    );
  }

  wake(): void {
    this.#isWoken = true;
    this.#working ??= this.#work().finally(() => {
      this.#working = undefined;
    });
  }

  /** Waits for the page under way. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    for (const unfollow of this.#unfollow) unfollow();
    await this.#working;
  }

  #heardOf(thingId: string): void {
    const page = this.#watched.get(thingId);
    if (page === undefined) return;
    const due = this.#due.get(page) ?? new Set();
    if (due !== 'all') this.#due.set(page, due.add(thingId));
    this.wake();
  }

  async #work(): Promise<void> {
    try {
      while (this.#isWoken && !this.#isStopped) {
        this.#isWoken = false;
        await this.#step();
        await sleep(GATHER_MS);
      }
    } catch (error) {
      // The next wake starts over, since what was due is no longer known.
      this.#planned = undefined;
      if (this.#parts.cluster.partitions.has(partitionOfKey(this.#jobId)))
        this.#parts.lifecycle.onError(error);
    }
  }

  async #step(): Promise<void> {
    while (!this.#isStopped) {
      const job = this.#parts.data.get(jobRecords, this.#jobId);
      if (job?.storage !== 'stored') return;
      if (job.isRetrying) {
        await this.#reopen(job);
        continue;
      }
      this.#plan(job);
      const [next] = this.#due;
      if (!next) return isStaging(job) ? stepStages(this.#parts.data, job) : undefined;
      await this.#advance(job, ...next);
    }
  }

  /** Marks the pages that a change of the job itself concerns. */
  #plan(job: JobRecord): void {
    const before = this.#planned;
    this.#planned = job;
    let pages: number[] = [];
    if (!before || before.cancel?.at !== job.cancel?.at) pages = pagesOf(job);
    else if (stageEnd(before) !== stageEnd(job)) pages = pagesOf(job, stageStart(job), stageEnd(job));
    for (const page of pages) this.#due.set(page, 'all');
  }

  async #advance(job: JobRecord, page: number, due: Set<string> | 'all'): Promise<void> {
    const parts = this.#parts;
    this.#due.delete(page);
    if (due === 'all') {
      // Watched before they start, so that no reply is missed.
      for (const { thingId } of await parts.data.read((reader) => readPage(reader, job.id, page)))
        this.#watched.set(thingId, page);
    }
    const place = { job, task: taskOf(parts, job), page };
    const items = await advancePage(parts, place, ({ thingId }) => due === 'all' || due.has(thingId));
    for (const item of items) if (!isUnsettled(item)) this.#watched.delete(item.thingId);
  }

  /** Makes every item that had no effect pending again. */
  async #reopen(job: JobRecord): Promise<void> {
    const { data, cluster } = this.#parts;
    for (const page of pagesOf(job)) {
      await data.transact((transaction) => {
        cluster.fence(transaction, partitionOfKey(job.id));
        const reopened = readPage(transaction, job.id, page).flatMap((item, index) =>
          isRetriable(item)
            ? [
                [
                  index,
                  {
                    thingId: item.thingId,
                    state: 'pending',
                    attributes: item.attributes,
                    siteId: item.siteId,
                  },
                ] as const,
              ]
            : [],
        );
        writeItems(transaction, job.id, page, reopened);
      });
    }
    await data.transact((transaction) => {
      if (transaction.get(jobRecords, job.id)) transaction.write(jobRecords, job.id, { isRetrying: false });
    });
    this.#planned = undefined;
  }
}
