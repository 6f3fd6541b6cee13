import { changesOf } from '../../core/changes/kind.ts';
import { cursors } from '../../storage/contract/log.ts';
import type { Services } from '../feature.ts';
import { commandTimes, retainedTopics } from './home-assistant/record.ts';
import type { Manager } from './manager.ts';
import { CURSOR_PREFIX, connectionRecords } from './record.ts';
import { addConnectionRoutes } from './routes.ts';

/** Catches up on a round that failed while the store was away. */
const RECONCILE_MS = 30_000;

export const collections = [commandTimes, retainedTopics];

export function install(services: Services): void {
  const { app, data, vault, changes, cluster, lifecycle, acks } = services;
  let loading: Promise<Manager> | undefined;
  let isUp = false;

  function manager(): Promise<Manager> {
    loading ??= import('./manager.ts').then(({ Manager }) => new Manager(services));
    return loading;
  }

  function isInUse(): boolean {
    const hasCursor = [...data.all(cursors).keys()].some((name) => name.startsWith(CURSOR_PREFIX));
    return hasCursor || [...vault.all(connectionRecords).values()].some(({ isDeleted }) => !isDeleted);
  }

  async function reconcile(): Promise<void> {
    if (isUp && (loading || isInUse()))
      await (await manager()).supervisor.reconcile().catch(lifecycle.onError);
  }

  addConnectionRoutes(app, manager);
  services.deletion.alongWith((transaction, thingId) => {
    if (transaction.get(commandTimes, thingId)) transaction.write(commandTimes, thingId, null);
  });
  acks.labels.isReserved = (label) =>
    [...vault.all(connectionRecords)].some(([id, { isDeleted }]) => !isDeleted && label.startsWith(`${id}:`));
  changes.follow(changesOf(connectionRecords), 'all', () => {
    acks.labels.review();
    return reconcile();
  });
  cluster.onHandover(reconcile);
  lifecycle.add({
    start() {
      isUp = true;
      return reconcile();
    },
    async stop() {
      isUp = false;
      await (await loading)?.supervisor.stop();
    },
  });
  lifecycle.every(RECONCILE_MS, reconcile);
}
