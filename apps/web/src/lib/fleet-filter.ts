import type { Selection, StatusFilter } from '@twinseal/server/api/selection';
import { useChosenSite } from './sites.ts';
import { useUrlState } from './url-state.ts';

export const STATUS_FILTERS: Record<StatusFilter, string> = {
  attention: 'Needs attention',
  online: 'Online',
  asleep: 'Asleep',
  offline: 'Offline',
  'never-seen': 'Never seen',
  fault: 'Sensor fault',
  revoked: 'Revoked',
  simulated: 'Simulated',
  'no-device': 'API only',
};

export type FleetFilter = Omit<Selection, 'thingIds' | 'except'>;

function isStatusFilter(text: string): text is StatusFilter {
  return Object.hasOwn(STATUS_FILTERS, text);
}

/** The search, RQL filter, status and version in the address. The table and the map share them. */
export function useFleetFilter(): FleetFilter {
  const site = useChosenSite();
  const [q] = useUrlState('q');
  const [filter] = useUrlState('filter');
  const [status] = useUrlState('status');
  const [firmware] = useUrlState('firmware');
  const [type] = useUrlState('type');
  return {
    type: type || undefined,
    firmware: firmware || undefined,
    site,
    q: q.trim() || undefined,
    filter: filter.trim() || undefined,
    status: isStatusFilter(status) ? status : undefined,
  };
}
