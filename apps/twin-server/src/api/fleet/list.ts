import { ApiError } from '../../base/errors.ts';
import { First } from '../../base/first.ts';
import { type Json, own } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import { splitPath } from '../../base/json/pointer.ts';
import { clock } from '../../base/time/clock.ts';
import { isFleetWide } from '../../core/events/views.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { DeviceStatus } from '../../core/fleet/schemas.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { BY_THING_ID } from '../../core/search/options.ts';
import { Order, type Position } from '../../core/search/order.ts';
import type { FleetSize } from './fleet-size.ts';
import type { Listings, Slice } from './listings.ts';
import type { DevicePage, DeviceQuery } from './schemas.ts';

const WORST_FIRST: DeviceStatus[] = ['offline', 'never-seen', 'revoked', 'asleep', 'online', 'no-device'];

const COLUMNS: Record<string, (visible: VisibleThing, now: number) => Json> = {
  thingId: (visible) => visible.thingId,
  name: (visible) => (visible.name ?? visible.thingId).toLowerCase(),
  status: (visible, now) => WORST_FIRST.indexOf(visible.status(now)),
  lastSeen: (visible) => visible.twin.lastSeen,
  keyVersion: (visible) => visible.device?.key.version ?? null,
};

/** Where things are not in memory, a list by id stops counting here once it has its page. */
const COUNTED_EXACTLY = 2000;
const MAX_LISTED = 100_000;

interface Parts {
  readonly fleetSize: FleetSize;
  readonly fleet: Fleet;
  readonly listings: Listings;
}

type Listed = Slice & Pick<DevicePage, 'asOf' | 'partial'>;

/** The ids on one page of the fleet. */
export async function listThings(
  parts: Parts,
  principal: Principal,
  { sort = 'thingId', offset = 0, limit = 50, asOf, ...selection }: DeviceQuery,
  signal: AbortSignal,
): Promise<Listed> {
  const { fleet, listings } = parts;
  const question = JSON.stringify([
    principal.subject,
    sort,
    selection.q,
    selection.filter,
    selection.status,
    selection.site,
    selection.type,
    selection.firmware,
  ]);
  const kept = asOf && (await listings.find({ asOf, question, offset, limit }));
  if (kept) return { thingIds: kept.thingIds, total: kept.total, asOf };

  const { order, positionOf } = ordering(sort);
  const isById = /^[+ ]?thingId$/.test(sort);
  const mayMove = !/^[-+ ]?thingId$/.test(sort) || Boolean(selection.status || selection.filter);
  const compare = (one: Position, other: Position): number => order.compare(one, other);
  const idsOf = (first: First<Position>): string[] =>
    first.sorted().map((position) => String(position.at(-1)));
  const [first, listed] = [new First(offset + limit, compare), new First(MAX_LISTED, compare)];
  let total = 0;
  for await (const page of fleet.pages(principal, selection, positionOf, signal)) {
    for (const position of page) {
      first.offer(position);
      if (mayMove) listed.offer(position);
    }
    total += page.length;
    if (isById && !fleet.isInMemory && total > Math.max(COUNTED_EXACTLY, offset + 2 * limit)) {
      const isWhole = isFleetWide(principal) && !Object.values(selection).some(Boolean);
      return {
        thingIds: idsOf(first).slice(offset),
        total: isWhole ? await parts.fleetSize.get() : total,
        partial: true,
      };
    }
  }
  const page = { thingIds: idsOf(first).slice(offset), total };
  if (!mayMove || total <= limit) return page;
  const size = Math.min(total, MAX_LISTED);
  return { ...page, asOf: listings.keep({ question, total, size, sortedIds: () => idsOf(listed) }) };
}

function ordering(sort: string): { order: Order; positionOf: (visible: VisibleThing) => Position } {
  const field = sort.replace(/^[-+ ]/, '');
  const path = splitPath(field);
  const order = new Order([{ path, descending: sort.startsWith('-') }, BY_THING_ID]);
  const column = own(COLUMNS, field);
  const now = clock.now();
  if (column) return { order, positionOf: (visible) => [column(visible, now), visible.thingId] };
  if (path.length > 1 && (path[0] === 'attributes' || path[0] === 'features')) {
    return { order, positionOf: (visible) => order.positionOf(visible.thing) };
  }
  throw new ApiError(
    400,
    'fleet:sort.invalid',
    `The fleet cannot be sorted by ${quote(field)}.`,
    `Use ${Object.keys(COLUMNS).join(', ')}, or a path under attributes or features.`,
  );
}
