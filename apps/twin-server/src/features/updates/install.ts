import { Blobs } from '../../core/blobs/blobs.ts';
import { crashes } from '../../core/devices/restarts.ts';
import type { Needs } from '../feature.ts';
import { ChunkSender } from './chunks.ts';
import { UpdateExtension } from './extension.ts';
import { noteCrash } from './progress.ts';
import { firmwareRecords, updateRecords } from './record.ts';
import { addReleaseRoutes } from './release-routes.ts';
import { Releases } from './releases.ts';
import { isInForce } from './reports.ts';
import { addRolloutRoutes } from './rollout-routes.ts';
import { advanceRollouts } from './stages.ts';
import { summonOnNews } from './summons.ts';
import { forgetAuthor, forgetFirmware, haltAfterRestore, removeOldRollouts } from './upkeep.ts';

const STEP_MS = 500;
const UPKEEP_MS = 10 * 60_000;

export const collections = [firmwareRecords, updateRecords];

export function install(
  needs: Needs<
    | 'app'
    | 'lifecycle'
    | 'cluster'
    | 'data'
    | 'changes'
    | 'deletion'
    | 'fleet'
    | 'sealed'
    | 'users'
    | 'restores'
  >,
): void {
  const { lifecycle, cluster, data, deletion, sealed, users, restores } = needs;
  const blobs = new Blobs(data.database);
  const releases = new Releases(data, blobs);
  const chunks = new ChunkSender(blobs, (grant) => isInForce(data, grant), lifecycle.onError);

  sealed.extend(new UpdateExtension(needs, chunks, lifecycle.onError));
  lifecycle.add(chunks);
  summonOnNews(needs);
  needs.changes.follow(crashes, 'owned', (crash) => {
    data.transact((transaction) => noteCrash(transaction, crash)).catch(lifecycle.onError);
  });
  deletion.alongWith(forgetFirmware);
  users.onRemoval({ store: 'data', forget: forgetAuthor });
  restores.onRestore(() => haltAfterRestore(data));
  lifecycle.every(STEP_MS, () => cluster.leads && advanceRollouts(data));
  lifecycle.every(UPKEEP_MS, async () => {
    blobs.dropCache();
    if (!cluster.leads) return;
    await removeOldRollouts(data);
    await releases.removeAbandonedFiles();
  });
  addReleaseRoutes(needs, releases);
  addRolloutRoutes(needs);
}
