import type { Json, JsonObject } from '../../base/json/json.ts';
import type { CommandState } from '../../link/commands/schemas.ts';
import type {
  LargeCollection,
  Reader,
  SmallCollection,
  Transaction,
} from '../../storage/contract/collection.ts';
import type { Job, JobAction } from './schemas.ts';

/** A stored format: an item's position in its job gives its page. */
export const PAGE_SIZE = 200;

/** `pending` is an item that the job has not come to yet. Users see it as `queued`. */
export type ItemState = CommandState | 'pending';

/** How one device stands in a job. What is asked of it is in the job, once for all. */
export interface Item {
  readonly thingId: string;
  readonly state: ItemState;
  readonly reason?: string;
  /** The device's own words, which not every reader of the job may see. */
  readonly reply?: string;
  /** The server refused it, so the device was never asked. */
  readonly refused?: true;
  readonly commandId?: string;
  /** The desired value that a cancellation puts back. */
  readonly previous?: Json;
  /** The key that a rotation is to replace. */
  readonly key?: readonly [handle: string, version: number];
  /** The row of an import, until its device is registered. */
  readonly attributes?: JsonObject;
  readonly siteId?: string;
  /** What the import made: a new thing with its key, or a key for a thing that was there. */
  readonly added?: 'thing' | 'key';
  /** The device was in reach when it was asked, so its stage waits for it. */
  readonly awaited?: true;
}

export interface Stages {
  readonly size: number;
  readonly seconds: number;
  /** Counts from 1. */
  readonly current: number;
  /** When the last device of this stage was asked. */
  readonly askedAt: number | null;
  readonly state: 'running' | 'halted' | 'finished';
}

export interface JobRecord {
  readonly id: string;
  readonly by: string;
  readonly createdAt: number;
  readonly action: JobAction;
  readonly selection: Job['selection'];
  /** Where its devices were when it began, or were to go. */
  readonly siteIds?: readonly string[];
  readonly total: number;
  /** How many items it counts as for retention, if that is more than `total`. */
  readonly weight?: number;
  readonly counts: Readonly<Record<ItemState, number>>;
  /** A job shows and runs only while it is `stored`, which means that all of its pages are. */
  readonly storage: 'writing' | 'stored' | 'removing';
  /** Who started or last retried it, and when. It acts with the rights that this user has now. */
  readonly run: { readonly by: string; readonly at: number };
  /** Set until every item that is to be retried is pending again. */
  readonly isRetrying: boolean;
  /** With `withdraws`, what devices were asked and have not yet done is taken back too. */
  readonly cancel: { readonly by: string; readonly at: number; readonly withdraws: boolean } | null;
  readonly finishedAt: number | null;
  readonly stages?: Stages;
}

/** By id. A change holds the fields that it replaces; null removes the job. */
export const jobRecords: SmallCollection<JobRecord, Partial<JobRecord> | null> = {
  name: 'jobs',
  apply: (current, change) => (change === null ? undefined : ({ ...current, ...change } as JobRecord)),
};

export type ChangedItems = readonly (readonly [index: number, item: Item])[];

/** By `pageKey`. A change holds the items that it adds or replaces; null removes the page. */
export const jobPages: LargeCollection<readonly Item[], ChangedItems | null> = {
  name: 'job-pages',
  large: true,
  apply(current = [], change) {
    if (change === null) return undefined;
    const items = [...current];
    for (const [index, item] of change) items[index] = item;
    return items;
  },
};

const NO_ITEMS: JobRecord['counts'] = {
  pending: 0,
  queued: 0,
  sent: 0,
  acknowledged: 0,
  failed: 0,
  expired: 0,
  unknown: 0,
};

export function newJob(
  facts: Pick<JobRecord, 'id' | 'by' | 'createdAt' | 'action' | 'selection' | 'total' | 'weight' | 'stages'>,
): JobRecord {
  return {
    ...facts,
    counts: NO_ITEMS,
    storage: 'writing',
    run: { by: facts.by, at: facts.createdAt },
    isRetrying: false,
    cancel: null,
    finishedAt: facts.total === 0 ? facts.createdAt : null,
  };
}

/** Padded, so that a scan gives a job's pages in order. */
export function pageKey(jobId: string, page: number): string {
  return `${jobId}/${String(page).padStart(6, '0')}`;
}

/** The pages that hold the positions from `start` up to `end`. */
export function pagesOf({ total }: JobRecord, start = 0, end = total): number[] {
  const first = Math.floor(start / PAGE_SIZE);
  const length = Math.ceil(Math.min(end, total) / PAGE_SIZE) - first;
  return Array.from({ length }, (_, index) => first + index);
}

export function readPage(reader: Reader, jobId: string, page: number): readonly Item[] {
  return reader.get(jobPages, pageKey(jobId, page)) ?? [];
}

export function isWaiting({ state }: Item): boolean {
  return state === 'queued' || state === 'sent';
}

/** Whether the item surely had no effect. One that is `unknown` may have had, and is never tried again. */
export function isRetriable({ state }: Item): boolean {
  return state === 'failed' || state === 'expired';
}

export function openCount({ counts }: Pick<JobRecord, 'counts'>): number {
  return counts.pending + counts.queued + counts.sent;
}

/** Writes items together with their job's counts, so that the two cannot disagree. */
export function writeItems(
  transaction: Transaction,
  jobId: string,
  page: number,
  changed: ChangedItems,
): void {
  const job = transaction.get(jobRecords, jobId);
  if (!job || job.storage === 'removing' || changed.length === 0) return;
  const before = readPage(transaction, jobId, page);
  const counts = { ...job.counts };
  for (const [index, { state }] of changed) {
    const replaced = before[index];
    if (replaced) counts[replaced.state]--;
    counts[state]++;
  }
  const finishedAt = openCount({ counts }) > 0 ? null : (job.finishedAt ?? transaction.now);
  transaction.write(jobPages, pageKey(jobId, page), changed);
  transaction.write(jobRecords, jobId, { counts, finishedAt });
}

/** Adds items to a job that is being stored, from position `start` on. */
export function appendItems(
  transaction: Transaction,
  jobId: string,
  start: number,
  items: readonly Item[],
): void {
  for (let done = 0; done < items.length; ) {
    const [page, offset] = [Math.floor((start + done) / PAGE_SIZE), (start + done) % PAGE_SIZE];
    const some = items.slice(done, done + PAGE_SIZE - offset);
    writeItems(
      transaction,
      jobId,
      page,
      some.map((item, index) => [offset + index, item]),
    );
    done += some.length;
  }
}
