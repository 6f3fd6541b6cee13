import { records } from '../../storage/contract/collection.ts';
import type { Picture, Sharing, Tile, WallLink } from './schemas.ts';

export interface BoardRecord {
  readonly id: string;
  readonly name: string;
  readonly sharing: Sharing;
  /** The site that it is shared with. It shows nothing outside that site. */
  readonly siteId: string | null;
  readonly tiles: readonly Tile[];
  readonly revision: number;
  readonly author: string;
  readonly savedBy: string | null;
  readonly savedAt: number | null;
}

export const boardRecords = records<BoardRecord>('boards');

/** Its bytes are among the blobs. */
export interface PictureRecord extends Readonly<Picture> {
  readonly uploader: string;
  readonly uploadedAt: number;
}

export const pictureRecords = records<PictureRecord>('board-pictures');

export interface LinkRecord extends Readonly<WallLink> {
  /** Tells its maker from a later user of the same name. */
  readonly makerId: string;
  readonly secretHash: string;
}

/** In the vault, so that restoring old boards revives no revoked link. */
export const linkRecords = records<LinkRecord>('wall-links', { inVault: true });
