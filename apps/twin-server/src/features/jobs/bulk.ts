import { ApiError } from '../../base/errors.ts';
import type { Json } from '../../base/json/json.ts';
import { checkKey } from '../../base/json/keys.ts';
import { splitPath } from '../../base/json/pointer.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { inSlices } from '../../base/pacing.ts';
import type { Selection } from '../../core/fleet/schemas.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { requirePlacer } from '../../core/sites/placement.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import { findType } from '../../core/types/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import { type Jobs, withItems } from './jobs.ts';
import type { Item, JobRecord } from './record.ts';
import { type BulkAction, type BulkRequest, type BulkResult, MAX_VALUE_BYTES } from './schemas.ts';

const FAILURES_SHOWN = 100;

export type BulkParts = Needs<'data' | 'fleet'> & { readonly jobs: Jobs };

/** Each thing then goes through the same checks and audit as a single request, and fails by itself. */
export async function createBulkJob(
  parts: BulkParts,
  principal: Principal,
  { select, all, action }: BulkRequest,
): Promise<JobRecord> {
  requireNarrowed(select, all);
  checkAction(action);
  if (action.type === 'type' && action.typeId !== null) findType(parts.data, action.typeId);
  const target = action.type === 'place' ? action.siteId : null;
  if (target) await parts.data.read((reader) => requirePlacer(reader, principal, target));
  const { selected, siteIds } = await selectItems(parts, principal, select);
  if (target) siteIds.add(target);
  const items: Item[] = [...(await missingItems(parts, principal, select)), ...selected];
  return parts.jobs.create(principal, {
    action,
    selection: describeSelection(select),
    siteIds,
    ...withItems(items),
  });
}

/** The selected things that pass `isWanted`, as items that wait for their turn, and the sites where they are. */
export async function selectItems(
  { fleet }: BulkParts,
  principal: Principal,
  select: Selection,
  isWanted: (visible: VisibleThing, reader: Reader) => boolean = () => true,
): Promise<{ selected: Item[]; siteIds: Set<string> }> {
  const [selected, siteIds]: [Item[], Set<string>] = [[], new Set()];
  const pages = fleet.pages(principal, select, (visible, reader) =>
    isWanted(visible, reader) ? { thingId: visible.thingId, siteId: visible.site?.id } : undefined,
  );
  for await (const page of pages) {
    for (const { thingId, siteId } of page) {
      selected.push({ thingId, state: 'pending' });
      if (siteId) siteIds.add(siteId);
    }
  }
  return { selected, siteIds };
}

/** How many things the server accepted the action for. What their devices made of it is in the job. */
export async function acceptance({ jobs }: BulkParts, job: JobRecord): Promise<BulkResult> {
  await jobs.started(job.id);
  const failures: BulkResult['failures'] = [];
  let failed = 0;
  for await (const items of jobs.itemsOf(job)) {
    for (const { thingId, refused, reason = '' } of items) {
      if (refused && ++failed <= FAILURES_SHOWN) failures.push({ thingId, message: reason });
    }
  }
  return { jobId: job.id, succeeded: job.total - failed, failed, failures };
}

export function describeSelection({
  thingIds: _named,
  except: _excepted,
  ...selectors
}: Selection): JobRecord['selection'] {
  return selectors;
}

export function requireNarrowed(
  { thingIds, q, filter, status, site, type, firmware }: Selection,
  all: boolean | undefined,
): void {
  if (all || thingIds || q?.trim() || filter?.trim() || status || site || type || firmware) return;
  throw new ApiError(
    400,
    'fleet:selection.empty',
    'The selection names nothing. To act on the whole fleet, send "all": true.',
  );
}

/** The things that were named, and that the user cannot see. */
function missingItems({ data }: BulkParts, principal: Principal, { thingIds }: Selection): Promise<Item[]> {
  return inSlices([...new Set(thingIds)], (slice) =>
    data.read((reader) =>
      slice
        .filter((thingId) => !new Guard(reader).sees(principal, findThing(reader, thingId)))
        .map(
          (thingId): Item => ({
            thingId,
            state: 'failed',
            reason: thingNotFound(thingId).message,
            refused: true,
          }),
        ),
    ),
  );
}

function checkAction(action: BulkAction): void {
  if (action.type === 'command') checkSize(action.payload, 'A payload');
  if (action.type !== 'desired') return;
  const keys = splitPath(action.property);
  for (const key of [action.feature, keys[0] ?? '', ...keys]) checkKey(key);
  checkSize(action.value, 'A desired value');
}

function checkSize(value: unknown, what: string): void {
  if (Buffer.byteLength(stringifyJson((value ?? null) as Json)) <= MAX_VALUE_BYTES) return;
  throw new ApiError(413, 'fleet:value.toolarge', `${what} takes at most ${MAX_VALUE_BYTES} bytes.`);
}
