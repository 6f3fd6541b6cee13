import type { Reader } from '../../storage/contract/collection.ts';
import { hasRole, type Principal } from '../identity/principal.ts';
import { Guard } from '../twins/guard.ts';
import { findThing } from '../twins/record.ts';
import { isDrillThing } from './drill.ts';
import { KINDS } from './kinds.ts';
import { type EventGroup, groupId, isOpen } from './record.ts';
import type { SecurityEvent } from './schemas.ts';

/** Whether the user holds its role for the whole fleet, rather than only what policies name it for. */
export function isFleetWide(principal: Principal): boolean {
  return principal.subjects.includes(`role:${principal.role}`);
}

/** Whether the user may know what concerns the whole fleet, such as its figures and webhooks. */
export function seesFleet(principal: Principal): boolean {
  return isFleetWide(principal) || hasRole(principal, 'admin');
}

/**
 * What a user may do about a thing's events and alerts. Those of no thing or of a drill concern the
 * whole fleet, and those of a deleted thing, whose policy no longer speaks, only its admins.
 */
export function concern(
  reader: Reader,
  principal: Principal,
  thingId: string | null,
): 'none' | 'see' | 'handle' {
  if (thingId === null || isDrillThing(thingId)) {
    if (!seesFleet(principal)) return 'none';
    return hasRole(principal, 'operator') ? 'handle' : 'see';
  }
  const record = findThing(reader, thingId);
  if (!record) return hasRole(principal, 'admin') ? 'handle' : 'none';
  const { readThing, writeThing } = new Guard(reader).rights(principal, record);
  if (!readThing.here) return 'none';
  return writeThing.here ? 'handle' : 'see';
}

export function viewEvent(
  reader: Reader,
  principal: Principal,
  group: EventGroup,
): SecurityEvent | undefined {
  const allowed = concern(reader, principal, group.thingId);
  if (allowed === 'none') return undefined;
  return {
    id: groupId(group.kind, group.thingId),
    ...group,
    ...KINDS[group.kind],
    drill: isDrillThing(group.thingId),
    open: isOpen(group),
    acknowledged: group.acknowledged ?? null,
    mayAcknowledge: allowed === 'handle',
  };
}
