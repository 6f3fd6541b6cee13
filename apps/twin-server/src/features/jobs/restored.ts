import type { Store } from '../../storage/contract/store.ts';
import { jobRecords, pagesOf, readPage, writeItems } from './record.ts';

const REASON =
  'The data was restored from a copy, which cannot show whether it was done, so it is not done now.';

/** A job in an older copy may have gone on after the copy was made. Importing or rotating again does no harm. */
export async function endRestoredJobs(data: Store): Promise<void> {
  for (const job of [...data.all(jobRecords).values()]) {
    if (job.action.type === 'import' || job.action.type === 'rotate') continue;
    if (job.isRetrying)
      await data.transact((transaction) => transaction.write(jobRecords, job.id, { isRetrying: false }));
    for (const page of job.counts.pending > 0 ? pagesOf(job) : []) {
      await data.transact((transaction) => {
        const ended = readPage(transaction, job.id, page).flatMap(({ thingId, state }, index) =>
          state === 'pending' ? [[index, { thingId, state: 'unknown', reason: REASON }] as const] : [],
        );
        writeItems(transaction, job.id, page, ended);
      });
    }
  }
}
