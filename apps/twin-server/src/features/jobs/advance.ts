import { ApiError } from '../../base/errors.ts';
import { partitionOfKey } from '../../storage/contract/partitions.ts';
import type { Needs } from '../feature.ts';
import { type Item, isWaiting, type JobRecord, PAGE_SIZE, readPage, writeItems } from './record.ts';
import { stageEnd } from './stages.ts';
import type { Step, Task } from './tasks/task.ts';

export type AdvanceParts = Needs<'data' | 'cluster' | 'users'>;

/** Whether the item's device may still change it. A late reply can settle a command that is `unknown`. */
export function isUnsettled(item: Item): boolean {
  return isWaiting(item) || (item.state === 'unknown' && item.commandId !== undefined);
}

/** Takes the chosen items of one page as far as they can go now, and resolves with the whole page. */
export async function advancePage(
  parts: AdvanceParts,
  { job, task, page }: { job: JobRecord; task: Task; page: number },
  isChosen: (item: Item) => boolean,
): Promise<readonly Item[]> {
  const { data, cluster } = parts;
  const items = await data.read((reader) => readPage(reader, job.id, page));
  const { atOnce = PAGE_SIZE, perTransaction = PAGE_SIZE } = task;
  const steps: (Step | undefined)[] = [];
  while (steps.length < items.length) {
    const position = page * PAGE_SIZE + steps.length;
    const prepared = items
      .slice(steps.length, steps.length + atOnce)
      .map((item, index) =>
        isChosen(item) ? nextStep(parts, job, task, item, position + index) : undefined,
      );
    steps.push(...(await Promise.all(prepared)));
  }
  const commit = (some: readonly (Step | undefined)[]) =>
    data.transact((transaction) => {
      cluster.fence(transaction, partitionOfKey(job.id));
      const changed = readPage(transaction, job.id, page).flatMap((before, index) => {
        const step = some[index];
        if (!step || before.state !== items[index]?.state) return [];
        const stepped = step(transaction);
        const after = isUnsettled(stepped) ? task.check(transaction, stepped) : stepped;
        return after.state === before.state && after.reason === before.reason
          ? []
          : [[index, after] as const];
      });
      writeItems(transaction, job.id, page, changed);
      return readPage(transaction, job.id, page);
    });
  let latest: readonly Item[] = items;
  for (let start = 0; start < steps.length; start += perTransaction) {
    const some = steps.map((step, index) =>
      index >= start && index < start + perTransaction ? step : undefined,
    );
    if (some.some(Boolean)) latest = await commit(some);
  }
  return latest;
}

async function nextStep(
  { data, users }: AdvanceParts,
  job: JobRecord,
  task: Task,
  item: Item,
  position: number,
): Promise<Step | undefined> {
  if (item.state === 'pending') {
    if (job.cancel) return () => ({ ...item, state: 'expired', reason: 'Cancelled before its turn came.' });
    if (position >= stageEnd(job)) return undefined;
    const refused = (reason: string): Item => ({ ...item, state: 'failed', reason, refused: true });
    const actor = users.principal(job.run.by);
    if (!actor) return () => refused('The user who started the job was removed.');
    return guarded(task.start(actor, item), refused);
  }
  if (!isUnsettled(item)) return undefined;
  const canceller = job.cancel?.withdraws ? users.principal(job.cancel.by) : undefined;
  if (!canceller || !task.withdraw) return () => item;
  const present = await data.read((reader) => task.check(reader, item));
  if (!isWaiting(present)) return () => present;
  return guarded(task.withdraw(canceller, item), (cause) => ({
    ...item,
    reason: `It could not be cancelled. ${cause}`,
  }));
}

/** A refusal is the item's outcome. Any other error leaves it as it is, to be tried again. */
async function guarded(prepared: Promise<Step>, refused: (reason: string) => Item): Promise<Step> {
  const outcomeOf = (error: unknown): Item => {
    if (error instanceof ApiError && error.status < 500) return refused(error.message);
    throw error;
  };
  try {
    const step = await prepared;
    return (transaction) => {
      try {
        return step(transaction);
      } catch (error) {
        return outcomeOf(error);
      }
    };
  } catch (error) {
    const item = outcomeOf(error);
    return () => item;
  }
}
