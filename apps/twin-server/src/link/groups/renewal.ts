import type { Registry } from '../../core/devices/registry.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { Dealer } from './dealer.ts';

const PERIOD_MS = 30_000;

interface Parts extends Pick<Foundation, 'lifecycle' | 'cluster'> {
  readonly registry: Registry;
  failed(error: unknown): void;
}

/** Has seeds dealt again as they age, and at once when a member's key changes. */
export function scheduleRenewal(dealer: Dealer, { lifecycle, cluster, registry, failed }: Parts): void {
  registry.onChange((handle) => dealer.renew(dealer.groupsOf(handle)).catch(failed));
  lifecycle.add({ start: () => dealer.renew().catch(failed) });
  lifecycle.every(PERIOD_MS, () => cluster.leads && dealer.renew());
}
