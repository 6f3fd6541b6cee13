import { ByThing } from '../../core/fleet/by-thing.ts';
import type { AlertSource } from '../../core/fleet/fleet.ts';
import type { Store } from '../../storage/contract/collection.ts';
import { alertRecords, isFiring } from './record.ts';
import type { AlertViews } from './views.ts';

/** Tells the fleet's lists and counts which alerts fire. */
export function firingAlerts(data: Store, views: AlertViews): AlertSource {
  const firing = new ByThing(data, alertRecords, isFiring);
  return {
    firingOn: (principal, thingId) =>
      firing.of(thingId).flatMap((alert) => (views.shows(principal, alert) && alert.episode) || []),
    countFiring: (principal) => firing.all().filter((alert) => views.shows(principal, alert)).length,
  };
}
