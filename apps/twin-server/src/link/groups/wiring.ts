import { addGroupRoutes } from '../../api/groups/routes.ts';
import type { Access } from '../../main/access.ts';
import type { Core } from '../../main/core.ts';
import type { Devices } from '../../main/devices.ts';
import type { Twins } from '../../main/twins.ts';
import { Dealer } from './dealer.ts';
import { Groups } from './groups.ts';

const RENEW_PERIOD_MS = 30_000;

export function addGroups(parts: Core & Access & Twins & Devices, failed: (error: unknown) => void): Dealer {
  const { app, lifecycle, cluster, registry, secrets } = parts;
  const dealer = new Dealer(parts, secrets);
  registry.onChange((handle) => dealer.renew(dealer.groupsOf(handle)).catch(failed));
  lifecycle.add({ start: () => dealer.renew().catch(failed) });
  lifecycle.every(RENEW_PERIOD_MS, () => cluster.leads && dealer.renew());
  addGroupRoutes(app, new Groups(parts));
  return dealer;
}
