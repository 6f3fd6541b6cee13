import type { Residents } from '../../core/devices/residents.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { Dealer } from './dealer.ts';

const PERIOD_MS = 30_000;

interface Parts extends Pick<Foundation, 'lifecycle' | 'cluster'> {
  readonly residents: Residents;
  failed(error: unknown): void;
}

/** Has seeds dealt again as they age, and at once when a member's key changes. */
export function scheduleRenewal(dealer: Dealer, { lifecycle, cluster, residents, failed }: Parts): void {
  residents.onKeyChange((handle) => {
    const groups = dealer.groupsOf(handle);
    if (groups.length > 0) dealer.renew(groups).catch(failed);
  });
  lifecycle.add({ start: () => dealer.renew().catch(failed) });
  lifecycle.every(PERIOD_MS, () => cluster.leads && dealer.renew());
}
