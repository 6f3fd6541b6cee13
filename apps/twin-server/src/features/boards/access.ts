import { ApiError } from '../../base/errors.ts';
import { seesFleet } from '../../core/events/views.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import { isWithin, roleAt, type SiteRecord, siteRecords } from '../../core/sites/record.ts';
import { Guard } from '../../core/twins/guard.ts';
import type { Reader, Store } from '../../storage/contract/collection.ts';
import { OVERVIEW_ID } from './limits.ts';
import { type BoardRecord, boardRecords, type PictureRecord } from './record.ts';
import type { Plan } from './schemas.ts';

/** Its tiles are made for each site when it is shown. */
export const OVERVIEW: BoardRecord = {
  id: OVERVIEW_ID,
  name: 'Site overview',
  sharing: 'everyone',
  siteId: null,
  tiles: [],
  revision: 0,
  author: '',
  savedBy: null,
  savedAt: null,
};

/** One board at one site, for one user or for a wall screen in that user's name. */
export interface Viewing {
  readonly principal: Principal;
  readonly board: BoardRecord;
  /** Undefined for all that the user may see. */
  readonly site: SiteRecord | undefined;
  readonly isWall?: boolean;
  /** On a wall: who saved the board last, if that is another user than the link's maker. */
  readonly editor?: Principal | undefined;
}

/** An editor who can watch the wall must not read through it what only the link's maker may. */
export function isOpenToEditor(reader: Reader, { editor }: Viewing, { twin }: VisibleThing): boolean {
  return !editor || new Guard(reader).rights(editor, twin).readThing.all;
}

export function plansOf({ tiles }: Pick<BoardRecord, 'tiles'>): Plan[] {
  return tiles.flatMap((tile) => (tile.type === 'plan' ? tile.plans : []));
}

/** What one user may do with boards. Use it only within the function that got `reader`. */
export class BoardAccess {
  readonly #data: Store;
  readonly #reader: Reader;
  readonly #principal: Principal;
  #memberships: SiteRecord[] | undefined;

  constructor(data: Store, reader: Reader, principal: Principal) {
    this.#data = data;
    this.#reader = reader;
    this.#principal = principal;
  }

  sees(board: BoardRecord): boolean {
    if (board === OVERVIEW || this.mayEdit(board)) return true;
    if (board.sharing === 'everyone') return seesFleet(this.#principal) || this.#ownSites.length > 0;
    if (board.siteId === null) return board.author === this.#principal.name;
    return this.#firstSiteWithin(board.siteId) !== undefined;
  }

  /** A shared board is not its author's any more than it is the other editors'. */
  mayEdit(board: BoardRecord): boolean {
    const principal = this.#principal;
    if (board === OVERVIEW || !hasRole(principal, 'operator')) return false;
    if (hasRole(principal, 'admin')) return true;
    if (board.sharing === 'everyone') return seesFleet(principal);
    const site = board.siteId === null ? undefined : this.#reader.get(siteRecords, board.siteId);
    return site ? roleAt(this.#reader, principal, site.id) === 'operator' : board.author === principal.name;
  }

  find(id: string): BoardRecord {
    const board = id === OVERVIEW_ID ? OVERVIEW : this.#reader.get(boardRecords, id);
    if (board && this.sees(board)) return board;
    throw new ApiError(404, 'boards:board.notfound', 'This board was deleted, or you may not see it.');
  }

  findToEdit(id: string): BoardRecord {
    const board = this.find(id);
    if (this.mayEdit(board)) return board;
    throw new ApiError(403, 'boards:board.notmodifiable', 'You may not change this board.');
  }

  /** A board that is shared with a site shows that site, or one within it. */
  viewing(boardId: string, picked: string | null | undefined): Viewing {
    const [principal, board] = [this.#principal, this.find(boardId)];
    const siteId = picked ?? (board.siteId === null ? null : this.#firstSiteWithin(board.siteId));
    if (siteId === null) return { principal, board, site: undefined };
    if (siteId === undefined || !this.seesSite(siteId))
      throw new ApiError(404, 'boards:site.notfound', 'This site was deleted, or you may not see it.');
    if (board.siteId !== null && !isWithin(this.#reader, siteId, board.siteId))
      throw new ApiError(404, 'boards:site.outside', 'This board is for another site.');
    return { principal, board, site: this.#reader.get(siteRecords, siteId) };
  }

  seesSite(siteId: string): boolean {
    return roleAt(this.#reader, this.#principal, siteId) !== undefined;
  }

  seesPicture({ id, uploader }: PictureRecord): boolean {
    if (uploader === this.#principal.name || hasRole(this.#principal, 'admin')) return true;
    const shows = ({ pictureId, siteId }: Plan): boolean =>
      pictureId === id && (siteId === null || this.seesSite(siteId));
    return [...this.#data.all(boardRecords).values()].some(
      (board) => plansOf(board).some(shows) && this.sees(board),
    );
  }

  #firstSiteWithin(outerId: string): string | undefined {
    if (this.seesSite(outerId)) return outerId;
    return this.#ownSites.find(({ id }) => isWithin(this.#reader, id, outerId))?.id;
  }

  get #ownSites(): SiteRecord[] {
    this.#memberships ??= [...this.#data.all(siteRecords).values()].filter(({ members }) =>
      this.#principal.subjects.some((subject) => members[subject]),
    );
    return this.#memberships;
  }
}
