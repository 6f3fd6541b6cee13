import type { Needs } from '../feature.ts';
import { addImportRoutes } from './import-routes.ts';
import { Jobs, withoutUser } from './jobs.ts';
import { jobPages, jobRecords } from './record.ts';
import { endRestoredJobs } from './restored.ts';
import { removeOldJobs } from './retention.ts';
import { addRolloutRoutes } from './rollout-routes.ts';
import { Rollouts } from './rollouts.ts';
import { addBundleRoutes, addJobRoutes } from './routes.ts';
import type { RunParts } from './run.ts';
import { runJobs } from './runner.ts';
import { convertStoredRollouts } from './stored-rollouts.ts';

const RETENTION_MS = 2000;

export const collections = [jobRecords, jobPages];

export async function install(
  needs: RunParts & Needs<'app' | 'fleet' | 'restores' | 'deletion' | 'bundles' | 'secrets'>,
): Promise<void> {
  const { app, lifecycle, cluster, data, users, restores } = needs;
  const parts = { ...needs, jobs: new Jobs(needs) };
  await convertStoredRollouts(data);
  restores.onRestore(() => endRestoredJobs(data));
  runJobs(needs);
  users.onRemoval({
    store: 'data',
    forget: ({ name, rewrite }) => rewrite(jobRecords, (job) => withoutUser(job, name)),
  });
  lifecycle.every(RETENTION_MS, () => cluster.leads && removeOldJobs(data));
  addJobRoutes(app, parts);
  addImportRoutes(app, parts);
  addBundleRoutes(app, parts);
  addRolloutRoutes(app, new Rollouts(parts));
}
