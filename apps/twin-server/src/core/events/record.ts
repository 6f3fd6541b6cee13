import {
  type Index,
  largeRecords,
  type Reader,
  type Transaction,
} from '../../storage/contract/collection.ts';
import { isDrillThing } from './drill.ts';
import { KINDS } from './kinds.ts';
import { EventKind } from './schemas.ts';

export interface Tally {
  readonly kind: EventKind;
  readonly thingId: string | null;
  readonly count: number;
  readonly firstAt: number;
  readonly lastAt: number;
  readonly detail: string;
}

export interface EventGroup extends Tally {
  readonly acknowledged?: { readonly by: string; readonly at: number; readonly count: number };
}

/** The groups that wait to be acknowledged, under the term `open`. */
export const openEvents: Index<EventGroup> = {
  name: 'open',
  terms: (group) => (isOpen(group) ? ['open'] : []),
};

/** One record per device and kind, so a flood adds to a count and to nothing else. */
export const eventGroups = largeRecords<EventGroup>('security-events', { indexes: [openEvents] });

export function withTally(group: EventGroup | undefined, tally: Tally): EventGroup {
  if (!group) return tally;
  const { count, lastAt, detail } = tally;
  return { ...group, count: group.count + count, lastAt: Math.max(group.lastAt, lastAt), detail };
}

export function groupId(kind: EventKind, thingId: string | null): string {
  return `${kind}/${thingId ?? ''}`;
}

export function isOpen(group: EventGroup): boolean {
  return (
    KINDS[group.kind].loud && !isDrillThing(group.thingId) && group.count > (group.acknowledged?.count ?? 0)
  );
}

export function groupsOf(reader: Reader, thingId: string | null): EventGroup[] {
  return EventKind.enum.flatMap((kind) => reader.get(eventGroups, groupId(kind, thingId)) ?? []);
}

/** Removes the thing's groups that began before `time`. */
export function forgetEvents(transaction: Transaction, thingId: string, time = Infinity): void {
  for (const { kind, firstAt } of groupsOf(transaction, thingId)) {
    if (firstAt < time) transaction.write(eventGroups, groupId(kind, thingId), null);
  }
}
