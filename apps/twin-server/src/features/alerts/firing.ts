import type { AlertSource } from '../../core/fleet/fleet.ts';
import type { Store } from '../../storage/contract/collection.ts';
import { type AlertRecord, alertId, alertRecords, isFiring, ruleRecords } from './record.ts';
import type { AlertViews } from './views.ts';

/** Tells the fleet's lists and counts which alerts fire. */
export function firingAlerts(data: Store, views: AlertViews): AlertSource {
  const firing = (): AlertRecord[] => [...data.all(alertRecords).values()].filter(isFiring);
  return {
    firingOn: (reader, principal, thingId) =>
      [...data.all(ruleRecords).keys()].flatMap((ruleId) => {
        const alert = reader.get(alertRecords, alertId(ruleId, thingId));
        return (alert && isFiring(alert) && views.shows(principal, alert) && alert.episode) || [];
      }),
    async *firingThings() {
      yield firing().flatMap(({ thingId }) => thingId ?? []);
    },
    countFiring: async (principal) => firing().filter((alert) => views.shows(principal, alert)).length,
  };
}
