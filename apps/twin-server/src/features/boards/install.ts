import { changesOf } from '../../core/changes/kind.ts';
import { siteRecords } from '../../core/sites/record.ts';
import type { Needs } from '../feature.ts';
import { Boards } from './boards.ts';
import type { FeedParts } from './feed.ts';
import { BoardFeeds } from './feeds.ts';
import { WallLinks } from './links.ts';
import { Pictures } from './pictures.ts';
import { addBoardRoutes, addPictureRoutes } from './routes.ts';
import { FORGETTERS, forgetDeletedSites } from './upkeep.ts';
import { addLinkRoutes, addWallRoutes } from './wall-routes.ts';

const SWEEP_MS = 3_600_000;
/** Long enough to finish the board that a picture was uploaded for. */
const UNUSED_PICTURE_MS = 24 * 3_600_000;

export function install(
  needs: FeedParts & Needs<'app' | 'lifecycle' | 'cluster' | 'retention' | 'users' | 'connections'>,
): void {
  const { lifecycle, cluster, data, changes, retention, users } = needs;
  const [feeds, links, pictures] = [new BoardFeeds(needs), new WallLinks(needs), new Pictures(data)];

  for (const forgetter of FORGETTERS) users.onRemoval(forgetter);
  changes.follow(changesOf(siteRecords), 'all', ({ after }) => {
    if (!after) forgetDeletedSites(needs).catch(lifecycle.onError);
  });
  lifecycle.every(SWEEP_MS, async () => {
    if (!cluster.leads) return;
    await forgetDeletedSites(needs);
    await pictures.sweep(retention.horizon(UNUSED_PICTURE_MS));
  });

  addBoardRoutes(needs, new Boards(needs), feeds);
  addPictureRoutes(needs, pictures);
  addLinkRoutes(needs, links);
  addWallRoutes(needs, { links, feeds, pictures });
}
