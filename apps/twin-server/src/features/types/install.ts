import { changesOf } from '../../core/changes/kind.ts';
import { typeRecords, typings } from '../../core/types/record.ts';
import type { Needs } from '../feature.ts';
import { addTypeRoutes } from './routes.ts';
import { Spreading } from './spreading.ts';

const SPREAD_EVERY_MS = 1000;

export const collections = [typings];

export function install(
  needs: Needs<'app' | 'lifecycle' | 'cluster' | 'data' | 'changes' | 'deletion' | 'fleet'>,
): void {
  const { lifecycle, changes, deletion } = needs;
  const spreading = lifecycle.add(new Spreading(needs));

  changes.follow(changesOf(typeRecords), 'all', () => spreading.start());
  lifecycle.every(SPREAD_EVERY_MS, () => spreading.spread());
  deletion.alongWith((transaction, thingId) => {
    if (transaction.get(typings, thingId)) transaction.write(typings, thingId, null);
  });
  addTypeRoutes(needs);
}
