import { getAt } from '../../base/json/pointer.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing, things } from '../../core/twins/record.ts';
import type { CommandState } from '../../link/commands/schemas.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { type Jobs, mayCancel, mayRetry } from './jobs.ts';
import { type Item, type JobRecord, openCount } from './record.ts';
import {
  DEFAULT_ITEMS,
  type Job,
  type JobAction,
  type JobDetail,
  type JobItem,
  type JobQuery,
} from './schemas.ts';
import { stageCount } from './stages.ts';
import { type TaskParts, taskOf } from './tasks/tasks.ts';

const NAME = ['attributes', 'name'];

export function viewJob(principal: Principal, job: JobRecord): Job {
  const { id, by, createdAt, selection, total, stages, cancel } = job;
  const { pending, ...counts } = job.counts;
  const state = stateOf(job);
  const mayAct = hasRole(principal, 'operator');
  return {
    id,
    by,
    createdAt,
    finishedAt: job.isRetrying ? null : job.finishedAt,
    state,
    action: withoutContent(job.action),
    selection,
    total,
    counts: { ...counts, queued: counts.queued + pending },
    cancelledBy: cancel?.by ?? null,
    stages: stages ? { current: stages.current, count: stageCount(job) } : null,
    may: {
      cancel: mayAct && mayCancel(job),
      retry: mayAct && mayRetry(job),
      continue: mayAct && state === 'halted',
    },
  };
}

export async function viewJobDetail(
  parts: TaskParts & { readonly jobs: Jobs },
  principal: Principal,
  job: JobRecord,
  { state, offset = 0, limit = DEFAULT_ITEMS }: JobQuery,
): Promise<JobDetail> {
  const { resource } = taskOf(parts, job);
  const items: JobItem[] = [];
  let showsContent = job.by === principal.name;
  let toSkip = offset;
  for await (const some of parts.jobs.itemsOf(job)) {
    const matches = some.filter((item) => state === undefined || shownState(item) === state);
    const chosen = matches.slice(toSkip, toSkip + limit - items.length);
    toSkip = Math.max(0, toSkip - matches.length);
    const views = await parts.data.read((reader) => {
      reader.prefetch(
        things,
        chosen.map(({ thingId }) => thingId),
      );
      return chosen.map((item) => viewItem(reader, principal, item, resource));
    });
    items.push(...views.map(({ item }) => item));
    showsContent ||= views.some(({ mayRead }) => mayRead);
    if (items.length >= limit) break;
  }
  return { ...viewJob(principal, job), ...(showsContent && { action: job.action }), items };
}

function viewItem(
  reader: Reader,
  principal: Principal,
  item: Item,
  resource: string,
): { item: JobItem; mayRead: boolean } {
  const { thingId, reason, reply } = item;
  const twin = findThing(reader, thingId);
  const rights = new Guard(reader).rights(principal, twin);
  const mayRead = rights.on('READ', resource).all;
  const name = rights.readThing.at(NAME).here ? getAt(twin?.thing, NAME) : undefined;
  return {
    mayRead,
    item: {
      thingId,
      name: typeof name === 'string' ? name : undefined,
      state: shownState(item),
      reason: item.state === 'pending' ? 'Its turn has not come yet.' : reason,
      reply: mayRead ? reply : undefined,
    },
  };
}

function shownState({ state }: Item): CommandState {
  return state === 'pending' ? 'queued' : state;
}

function stateOf(job: JobRecord): Job['state'] {
  if (job.isRetrying) return 'running';
  if (openCount(job) === 0) return job.cancel ? 'cancelled' : 'finished';
  return job.stages?.state === 'halted' && !job.cancel ? 'halted' : 'running';
}

function withoutContent(action: JobAction): Job['action'] {
  if (action.type === 'command') return { ...action, payload: undefined };
  return action.type === 'desired' ? { ...action, value: undefined } : action;
}
