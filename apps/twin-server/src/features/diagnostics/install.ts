import { DIAGNOSTICS } from '@twinseal/envelope';
import { changesOf } from '../../core/changes/kind.ts';
import { restarts } from '../../core/devices/restarts.ts';
import type { Needs } from '../feature.ts';
import { DeviceLogs, switches } from './device-logs.ts';
import { DiagnosticsExtension } from './extension.ts';
import { addDiagnosticsRoutes } from './routes.ts';

const UPKEEP_MS = 10 * 60_000;

export const collections = [restarts];

export function install(
  needs: Needs<'app' | 'lifecycle' | 'cluster' | 'data' | 'changes' | 'deletion' | 'sealed'>,
): void {
  const { lifecycle, cluster, data, changes, deletion, sealed } = needs;
  const logs = new DeviceLogs(data, cluster);
  const extension = new DiagnosticsExtension(data, logs, lifecycle.onError);

  sealed.extend(extension);
  changes.follow(changesOf(switches), 'all', ({ key, after }) => {
    if (!after) logs.forget(key);
    const peer = after && !after.isHeard && sealed.peer(key, DIAGNOSTICS.deviceAbility);
    if (peer) extension.tellSwitch(peer);
  });
  deletion.alongWith((transaction, thingId) => {
    if (transaction.get(restarts, thingId)) transaction.write(restarts, thingId, null);
    if (transaction.get(switches, thingId)) transaction.write(switches, thingId, null);
  });
  lifecycle.every(UPKEEP_MS, () => cluster.leads && logs.removeEnded());
  addDiagnosticsRoutes(needs, logs);
}
