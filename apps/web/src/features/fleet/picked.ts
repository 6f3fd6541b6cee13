import type { Selection } from '@twinseal/server/api/selection';
import type { FleetFilter } from '../../lib/fleet-filter.ts';

/** The things in `ids`, or with `all` everything that matches the filters except those. */
export interface Picked {
  all: boolean;
  ids: string[];
}

export const NONE: Picked = { all: false, ids: [] };

export function isPicked({ all, ids }: Picked, thingId: string): boolean {
  return all !== ids.includes(thingId);
}

export function toggled({ all, ids }: Picked, thingId: string): Picked {
  return { all, ids: ids.includes(thingId) ? ids.filter((id) => id !== thingId) : [...ids, thingId] };
}

export function selectionOf({ all, ids }: Picked, filter: FleetFilter): Selection {
  return all ? { ...filter, except: ids.length > 0 ? ids : undefined } : { thingIds: ids };
}
