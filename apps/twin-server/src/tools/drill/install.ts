import { formerName } from '../../core/identity/removals.ts';
import type { Needs } from '../../features/feature.ts';
import { Drills, type DrillsParts } from './drills.ts';
import { drillRecords } from './record.ts';
import { DrillList, DrillReport } from './schemas.ts';

const UPKEEP_MS = 2000;
const tags = ['Link'];

export function install(
  needs: DrillsParts & Needs<'app' | 'lifecycle' | 'cluster' | 'settings' | 'users'>,
): void {
  const { app, lifecycle, cluster, settings, users } = needs;
  const drills = new Drills(needs);
  lifecycle.add({
    // Only a shared database can have another server that is still running its drill.
    start: () => (settings.databaseUrl ? undefined : drills.endAbandoned(0)),
    stop: () => drills.stop(),
  });
  lifecycle.every(UPKEEP_MS, async () => {
    await drills.renew();
    if (cluster.leads) await drills.endAbandoned();
  });
  users.onRemoval({
    store: 'data',
    forget: ({ name, rewrite }) =>
      rewrite(drillRecords, (drill) => (drill.by === name ? { ...drill, by: formerName(name) } : undefined)),
  });

  app.post(
    '/api/fleet/drill',
    {
      config: { role: 'operator' },
      schema: {
        tags,
        summary: 'Attack a throwaway device, and report how each attack was refused',
        response: { 200: DrillReport },
      },
    },
    ({ principal }) => drills.run(principal),
  );

  app.get(
    '/api/fleet/drills',
    { schema: { tags, summary: 'The latest drills, with their reports', response: { 200: DrillList } } },
    ({ principal }) => ({ items: drills.list(principal) }),
  );
}
