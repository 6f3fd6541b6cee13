import { ApiError } from '../../base/errors.ts';
import { First } from '../../base/first.ts';
import { type Json, own } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import { splitPath } from '../../base/json/pointer.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { DeviceStatus } from '../../core/fleet/schemas.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { BY_THING_ID } from '../../core/search/options.ts';
import { Order, type Position } from '../../core/search/order.ts';
import type { DeviceQuery } from './schemas.ts';

const WORST_FIRST: DeviceStatus[] = ['offline', 'never-seen', 'revoked', 'asleep', 'online', 'no-device'];

const COLUMNS: Record<string, (visible: VisibleThing, now: number) => Json> = {
  thingId: (visible) => visible.thingId,
  name: (visible) => (visible.name ?? visible.thingId).toLowerCase(),
  status: (visible, now) => WORST_FIRST.indexOf(visible.status(now)),
  lastSeen: (visible) => visible.twin.lastSeen,
  keyVersion: (visible) => visible.device?.key.version ?? null,
};

/** One page of the fleet. Only the things up to the page's end are ever kept or sorted. */
export async function listThings(
  fleet: Fleet,
  principal: Principal,
  { sort = 'thingId', offset = 0, limit = 50, ...selection }: DeviceQuery,
): Promise<{ matches: VisibleThing[]; total: number }> {
  const { order, positionOf } = ordering(sort);
  const first = new First<{ position: Position; thingId: string }>(offset + limit, (a, b) =>
    order.compare(a.position, b.position),
  );
  let total = 0;
  await fleet.scan(principal, selection, (visible) => {
    first.offer({ position: positionOf(visible), thingId: visible.thingId });
    total++;
  });
  // Looked up again, because a policy may have changed while the scan let others in.
  const matches = first
    .sorted()
    .slice(offset)
    .flatMap(({ thingId }) => fleet.find(principal, thingId) ?? []);
  return { matches, total };
}

function ordering(sort: string): { order: Order; positionOf: (visible: VisibleThing) => Position } {
  const field = sort.replace(/^[-+ ]/, '');
  const path = splitPath(field);
  const order = new Order([{ path, descending: sort.startsWith('-') }, BY_THING_ID]);
  const column = own(COLUMNS, field);
  const now = Date.now();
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
