import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { Quota } from '../../core/identity/quota.ts';
import { siteNotFound } from '../../core/sites/record.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing, things } from '../../core/twins/record.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import { BoardAccess, OVERVIEW, plansOf } from './access.ts';
import { checkContent, checkLayout, invalidBoard, namedThings } from './checks.ts';
import { overviewTiles } from './overview.ts';
import { pictureNotFound } from './pictures.ts';
import { type BoardRecord, boardRecords, linkRecords, pictureRecords } from './record.ts';
import type { Board, BoardChange, BoardSummary, NewBoard } from './schemas.ts';
import { Selector } from './selector.ts';

const QUOTA = {
  limit: 400,
  code: 'boards:boards.full',
  noun: 'boards',
  remedy: 'One board can serve every site.',
};

type Parts = Needs<'data' | 'vault' | 'fleet'>;

/** What users do with saved boards. */
export class Boards {
  readonly #parts: Parts;
  readonly #quota = new Quota(QUOTA);

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  list(principal: Principal): Promise<BoardSummary[]> {
    const { data } = this.#parts;
    const saved = [...data.all(boardRecords).values()].sort((a, b) => a.name.localeCompare(b.name));
    return data.read((reader) => {
      const access = new BoardAccess(data, reader, principal);
      return [OVERVIEW, ...saved]
        .filter((board) => access.sees(board))
        .map((board) => summary(access, board));
    });
  }

  /** Tiles may name devices that a mere viewer must not know of, so only editors get them. */
  async get(principal: Principal, id: string, siteId: string | undefined): Promise<Board> {
    const { data } = this.#parts;
    const { board, found, viewing } = await data.read((reader) => {
      const access = new BoardAccess(data, reader, principal);
      const board = access.find(id);
      const viewing = board === OVERVIEW ? access.viewing(id, siteId) : undefined;
      return { board, found: summary(access, board), viewing };
    });
    if (viewing) return { ...found, tiles: await overviewTiles(new Selector(this.#parts, viewing)) };
    return found.mayEdit ? { ...found, tiles: [...board.tiles] } : found;
  }

  add(principal: Principal, input: NewBoard): Promise<Board> {
    const { data } = this.#parts;
    const stored = [...data.all(boardRecords)].map(([id, { author }]) => [id, author] as const);
    const blank = { ...OVERVIEW, id: randomUUID(), sharing: 'nobody', author: principal.name } as const;
    return this.#quota.admit(principal, blank.id, stored, () =>
      data.transact((transaction) => this.#save(transaction, principal, blank, input)),
    );
  }

  replace(principal: Principal, id: string, { revision, ...input }: BoardChange): Promise<Board> {
    const { data } = this.#parts;
    return data.transact((transaction) => {
      const before = new BoardAccess(data, transaction, principal).findToEdit(id);
      if (before.revision === revision) return this.#save(transaction, principal, before, input);
      throw new ApiError(
        409,
        'boards:board.changed',
        `${quote(before.savedBy ?? '')} has saved this board since you began.`,
        'Fetch it again, and make your changes to that.',
      );
    });
  }

  /** Its links go first, so that none is left if the server stops midway. */
  async remove(principal: Principal, id: string): Promise<void> {
    const { data, vault } = this.#parts;
    const find = (reader: Reader): BoardRecord => new BoardAccess(data, reader, principal).findToEdit(id);
    await data.read(find);
    await vault.transact((transaction) => {
      for (const link of vault.all(linkRecords).values())
        if (link.boardId === id) transaction.write(linkRecords, link.id, null);
    });
    await data.transact((transaction) => {
      const { name } = find(transaction);
      transaction.write(boardRecords, id, null);
      audit(transaction, { actor: principal.subject, action: 'board.delete', target: name });
    });
  }

  #save(transaction: Transaction, principal: Principal, before: BoardRecord, input: NewBoard): Board {
    const access = new BoardAccess(this.#parts.data, transaction, principal);
    const { name, tiles, sharing = before.sharing } = input;
    const { siteId = sharing === 'site' ? before.siteId : null } = input;
    if ((sharing === 'site') !== (siteId !== null))
      throw invalidBoard('A board has a siteId if it is shared with a site, and only then.');
    if (siteId !== null && siteId !== before.siteId && !access.seesSite(siteId)) throw siteNotFound(siteId);
    checkContent(tiles);
    checkLayout(tiles);
    const saved = { revision: before.revision + 1, savedBy: principal.name, savedAt: transaction.now };
    const board = { ...before, name: name.trim(), sharing, siteId, tiles, ...saved };
    if (!access.mayEdit(board)) {
      throw new ApiError(
        403,
        'boards:sharing.refused',
        'You may not share the board that way.',
        "A site's operators share with that site, and those of the whole fleet with everyone. Only its author makes it private.",
      );
    }
    requireNewPartsVisible(transaction, principal, access, before, board);
    transaction.write(boardRecords, board.id, board);
    audit(transaction, {
      actor: principal.subject,
      action: 'board.save',
      target: board.name,
      detail: { sharing, siteId },
    });
    return { ...summary(access, board), tiles };
  }
}

/** What the board had already may stay, so that a deleted device or picture keeps nobody from saving. */
function requireNewPartsVisible(
  reader: Reader,
  principal: Principal,
  access: BoardAccess,
  before: BoardRecord,
  after: BoardRecord,
): void {
  const added = (partsOf: (board: BoardRecord) => string[]): string[] => {
    const known = new Set(partsOf(before));
    return partsOf(after).filter((part) => !known.has(part));
  };
  const thingIds = added(({ tiles }) => tiles.flatMap(namedThings));
  reader.prefetch(things, thingIds);
  for (const thingId of thingIds)
    if (!new Guard(reader).sees(principal, findThing(reader, thingId))) throw thingNotFound(thingId);
  for (const siteId of added((board) => plansOf(board).flatMap(({ siteId }) => siteId ?? [])))
    if (!access.seesSite(siteId)) throw siteNotFound(siteId);
  for (const pictureId of new Set(added((board) => plansOf(board).map(({ pictureId }) => pictureId)))) {
    const picture = reader.get(pictureRecords, pictureId);
    if (!picture || !access.seesPicture(picture)) throw pictureNotFound();
  }
}

function summary(access: BoardAccess, board: BoardRecord): BoardSummary {
  const { id, name, sharing, siteId, revision, savedBy, savedAt, tiles } = board;
  const outline = tiles.map(({ type, x, y, width, height }) => ({ type, x, y, width, height }));
  return { id, name, sharing, siteId, revision, savedBy, savedAt, mayEdit: access.mayEdit(board), outline };
}
