import type { Collection } from '../store/collection.ts';
import { KINDS } from './kinds.ts';
import type { EventKind } from './schemas.ts';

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

export type EventChange =
  { readonly add: Tally } | { readonly acknowledge: { by: string; at: number } } | null;

/** One record per device and kind, so a flood adds to a count and to nothing else. */
export const eventGroups: Collection<EventGroup, EventChange> = {
  name: 'security-events',
  apply(group, change) {
    if (change === null) return undefined;
    if ('acknowledge' in change) {
      return group && { ...group, acknowledged: { ...change.acknowledge, count: group.count } };
    }
    if (!group) return change.add;
    const { count, lastAt, detail } = change.add;
    return { ...group, count: group.count + count, lastAt: Math.max(group.lastAt, lastAt), detail };
  },
};

export function groupId(kind: EventKind, thingId: string | null): string {
  return `${kind}/${thingId ?? ''}`;
}

export function isOpen(group: EventGroup): boolean {
  return KINDS[group.kind].loud && group.count > (group.acknowledged?.count ?? 0);
}
