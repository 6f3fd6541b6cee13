import { hash, randomBytes } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import { Quota } from '../../core/identity/quota.ts';
import { principalOf } from '../../core/identity/users.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import { BoardAccess, type Viewing } from './access.ts';
import { boardRecords, type LinkRecord, linkRecords } from './record.ts';
import type { NewWallLink, WallLink } from './schemas.ts';

const SECRET_FORMAT = /^tww1_([\da-f]{12})_[\da-f]{48}$/;
const QUOTA = {
  limit: 4000,
  code: 'boards:links.full',
  noun: 'wall links',
  remedy: 'Revoke one first. Several screens can share a link.',
};

const linkEnded = (message: string): ApiError =>
  new ApiError(401, 'boards:link.ended', message, 'Ask for a new link.');

function describe({ id, label, boardId, siteId, maker, createdAt }: LinkRecord): WallLink {
  return { id, label, boardId, siteId, maker, createdAt };
}

type Parts = Needs<'data' | 'vault' | 'users'>;

/** Secrets that show one board at one site, as far as their maker may read it at the time. */
export class WallLinks {
  readonly #parts: Parts;
  readonly #quota = new Quota(QUOTA);

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  list(principal: Principal, boardId: string | undefined): Promise<WallLink[]> {
    const { data, vault } = this.#parts;
    const links = [...vault.all(linkRecords).values()].filter(
      (link) => link.boardId === (boardId ?? link.boardId),
    );
    return data.read((reader) =>
      links
        .filter((link) => this.#manages(reader, principal, link))
        .sort((a, b) => b.createdAt - a.createdAt)
        .map(describe),
    );
  }

  async issue(principal: Principal, wanted: NewWallLink): Promise<WallLink & { secret: string }> {
    const { data, vault, users } = this.#parts;
    const { id: makerId, name: maker, company } = users.get(principal.name);
    if (company) {
      throw new ApiError(
        409,
        'boards:link.company',
        'A company user cannot make a wall link, which would outlast their account at the provider.',
        'Make it as a user with a password.',
      );
    }
    const { board, site } = await data.read((reader) =>
      new BoardAccess(data, reader, principal).viewing(wanted.boardId, wanted.siteId),
    );
    const id = randomBytes(6).toString('hex');
    const secret = `tww1_${id}_${randomBytes(24).toString('hex')}`;
    const shows = { boardId: board.id, siteId: site?.id ?? null };
    const link = { id, label: wanted.label.trim(), ...shows, maker, createdAt: clock.now() };
    const stored = [...vault.all(linkRecords)].map(([other, { maker }]) => [other, maker] as const);
    const save = (transaction: Transaction): void => {
      transaction.write(linkRecords, id, { ...link, makerId, secretHash: hash('sha256', secret) });
      const detail = { label: link.label, ...shows };
      audit(transaction, { actor: principal.subject, action: 'wall-link.create', target: id, detail });
    };
    await this.#quota.admit(principal, id, stored, () => vault.transact(save));
    return { ...link, secret };
  }

  async revoke(principal: Principal, id: string): Promise<void> {
    const { data, vault } = this.#parts;
    const link = vault.get(linkRecords, id);
    if (!link || !(await data.read((reader) => this.#manages(reader, principal, link))))
      throw new ApiError(404, 'boards:link.notfound', 'There is no wall link with this id that you may see.');
    await vault.transact((transaction) => {
      transaction.write(linkRecords, id, null);
      const detail = { label: link.label };
      audit(transaction, { actor: principal.subject, action: 'wall-link.revoke', target: id, detail });
    });
  }

  /** The id of the link that has this secret. */
  identify(secret: string): string {
    const link = this.#parts.vault.get(linkRecords, SECRET_FORMAT.exec(secret)?.[1] ?? '');
    if (link?.secretHash === hash('sha256', secret)) return link.id;
    throw linkEnded('This link was revoked, or is not whole.');
  }

  /** What the link may show at this moment. Throws if that is nothing. */
  viewing(reader: Reader, id: string): Viewing {
    const { data, vault, users } = this.#parts;
    const link = vault.get(linkRecords, id);
    const maker = link && users.find(link.maker);
    if (!link || maker?.id !== link.makerId) throw linkEnded('This link was revoked.');
    try {
      const access = new BoardAccess(data, reader, principalOf(maker));
      const viewing = access.viewing(link.boardId, link.siteId);
      const { savedBy } = viewing.board;
      const saver = savedBy === null || savedBy === link.maker ? undefined : users.principal(savedBy);
      // A wall must not go blank because the last one to edit it has left.
      const isEditor = saver && new BoardAccess(data, reader, saver).mayEdit(viewing.board);
      return { ...viewing, isWall: true, editor: isEditor ? saver : undefined };
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 404) throw error;
      throw linkEnded('The board or site of this link was deleted, or its maker may no longer see it.');
    }
  }

  #manages(reader: Reader, principal: Principal, { maker, boardId }: LinkRecord): boolean {
    if (maker === principal.name || hasRole(principal, 'admin')) return true;
    const board = reader.get(boardRecords, boardId);
    return board !== undefined && new BoardAccess(this.#parts.data, reader, principal).mayEdit(board);
  }
}
