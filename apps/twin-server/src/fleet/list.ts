import type { Principal } from '../access/principal.ts';
import { ApiError } from '../errors.ts';
import { type Json, own } from '../json/json.ts';
import { quote } from '../json/keys.ts';
import { splitPath } from '../json/pointer.ts';
import { First } from '../search/first.ts';
import { BY_THING_ID } from '../search/options.ts';
import { Order, type Position } from '../search/order.ts';
import type { Fleet } from './fleet.ts';
import type { Member } from './member.ts';
import type { DeviceQuery, DeviceStatus } from './schemas.ts';

const WORST_FIRST: DeviceStatus[] = ['offline', 'never-seen', 'revoked', 'asleep', 'online', 'no-device'];

const COLUMNS: Record<string, (member: Member, now: number) => Json> = {
  thingId: (member) => member.thingId,
  name: (member) => (member.name ?? member.thingId).toLowerCase(),
  status: (member, now) => WORST_FIRST.indexOf(member.status(now)),
  lastSeen: (member) => member.twin.lastSeen,
  keyVersion: (member) => member.device?.key.version ?? null,
};

/** One page of the fleet. Only the things up to the page's end are ever kept or sorted. */
export async function listMembers(
  fleet: Fleet,
  principal: Principal,
  { sort = 'thingId', offset = 0, limit = 50, ...selection }: DeviceQuery,
): Promise<{ members: Member[]; total: number }> {
  const { order, positionOf } = ordering(sort);
  const first = new First<{ position: Position; thingId: string }>(offset + limit, (a, b) =>
    order.compare(a.position, b.position),
  );
  let total = 0;
  await fleet.scan(principal, selection, (member) => {
    first.offer({ position: positionOf(member), thingId: member.thingId });
    total++;
  });
  // Looked up again, because a policy may have changed while the scan let others in.
  const members = first
    .sorted()
    .slice(offset)
    .flatMap(({ thingId }) => fleet.member(principal, thingId) ?? []);
  return { members, total };
}

function ordering(sort: string): { order: Order; positionOf: (member: Member) => Position } {
  const field = sort.replace(/^[-+ ]/, '');
  const path = splitPath(field);
  const order = new Order([{ path, descending: sort.startsWith('-') }, BY_THING_ID]);
  const column = own(COLUMNS, field);
  const now = Date.now();
  if (column) return { order, positionOf: (member) => [column(member, now), member.thingId] };
  if (path.length > 1 && (path[0] === 'attributes' || path[0] === 'features')) {
    return { order, positionOf: (member) => order.positionOf(member.thing) };
  }
  throw new ApiError(
    400,
    'fleet:sort.invalid',
    `The fleet cannot be sorted by ${quote(field)}.`,
    `Use ${Object.keys(COLUMNS).join(', ')}, or a path under attributes or features.`,
  );
}
