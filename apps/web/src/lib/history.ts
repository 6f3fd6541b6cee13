import type { HistoryQuery } from '@twinseal/server/api/history';
import { path, withQuery } from './api.ts';

/** `propertyId` is `feature/property`. */
export function historyUrl(thingId: string, propertyId: string, query: HistoryQuery): string {
  const rest = propertyId.split('/').map(encodeURIComponent).join('/');
  return withQuery(path`/api/fleet/history/${thingId}/` + rest, query);
}
