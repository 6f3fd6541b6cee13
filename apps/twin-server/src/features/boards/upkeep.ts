import { type Forgetter, formerName } from '../../core/identity/removals.ts';
import { siteRecords } from '../../core/sites/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import { plansOf } from './access.ts';
import { boardRecords, linkRecords, pictureRecords } from './record.ts';

/** No site's id can end in this. */
const DELETED = ' (deleted)';

/** A removed user's links end. Their shared boards stay, and their private ones are left to the admins. */
export const FORGETTERS: readonly Forgetter[] = [
  {
    store: 'vault',
    forget: ({ name, rewrite }) => rewrite(linkRecords, ({ maker }) => (maker === name ? null : undefined)),
  },
  {
    store: 'data',
    async forget({ name, rewrite }) {
      const forget = (user: string): string => (user === name ? formerName(name) : user);
      await rewrite(boardRecords, (board) =>
        board.author === name || board.savedBy === name
          ? { ...board, author: forget(board.author), savedBy: board.savedBy && forget(board.savedBy) }
          : undefined,
      );
      await rewrite(pictureRecords, (picture) =>
        picture.uploader === name ? { ...picture, uploader: formerName(name) } : undefined,
      );
    },
  },
];

function isGone(reader: Reader, siteId: string | null): siteId is string {
  return siteId !== null && !siteId.endsWith(DELETED) && !reader.get(siteRecords, siteId);
}

/** Lets go of deleted sites, so that a later site of the same id gets no board, plan or link of theirs. */
export async function forgetDeletedSites({ data, vault }: Needs<'data' | 'vault'>): Promise<void> {
  await data.transact((transaction) => {
    for (const id of data.all(boardRecords).keys()) {
      const board = transaction.get(boardRecords, id);
      if (!board || ![board, ...plansOf(board)].some(({ siteId }) => isGone(transaction, siteId))) continue;
      transaction.write(boardRecords, id, {
        ...board,
        revision: board.revision + 1,
        siteId: isGone(transaction, board.siteId) ? board.siteId + DELETED : board.siteId,
        tiles: board.tiles.map((tile) =>
          tile.type === 'plan'
            ? { ...tile, plans: tile.plans.filter(({ siteId }) => !isGone(transaction, siteId)) }
            : tile,
        ),
      });
    }
  });
  await vault.transact((transaction) => {
    for (const id of vault.all(linkRecords).keys()) {
      const link = transaction.get(linkRecords, id);
      if (link && isGone(transaction, link.siteId))
        transaction.write(linkRecords, id, { ...link, siteId: link.siteId + DELETED });
    }
  });
}
