import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { Blobs } from '../../core/blobs/blobs.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import { Quota } from '../../core/identity/quota.ts';
import type { Reader, Store, Transaction } from '../../storage/contract/collection.ts';
import { BoardAccess, plansOf } from './access.ts';
import { MAX_PICTURE_PIXELS } from './limits.ts';
import { boardRecords, type PictureRecord, pictureRecords } from './record.ts';
import type { Picture } from './schemas.ts';

const BLOB_PREFIX = 'picture/';
/** None of these can hold a script, and every browser shows them. */
const TYPES = ['png', 'jpeg', 'webp', 'gif'];
const QUOTA = {
  limit: 400,
  code: 'boards:pictures.full',
  noun: 'pictures',
  remedy: 'A picture that no board uses goes by itself a day after it came.',
};

export function pictureNotFound(): ApiError {
  return new ApiError(404, 'boards:picture.notfound', 'This picture was deleted, or you may not see it.');
}

/** By the bytes alone, whatever the upload calls itself. */
async function mediaTypeOf(bytes: Uint8Array): Promise<string> {
  const { imageDimensionsFromData } = await import('image-dimensions');
  const found = imageDimensionsFromData(bytes);
  if (!found || !TYPES.includes(found.type) || found.width * found.height === 0) {
    throw new ApiError(
      415,
      'boards:picture.unsupported',
      'This is not a PNG, JPEG, WebP or GIF picture.',
      'Save it as one of those. The dashboard also converts other kinds, such as SVG.',
    );
  }
  if (found.width * found.height <= MAX_PICTURE_PIXELS) return `image/${found.type}`;
  const message = `The picture has ${found.width} by ${found.height} pixels, and may have ${MAX_PICTURE_PIXELS / 1e6} million.`;
  throw new ApiError(413, 'boards:picture.toolarge', message, 'Scale it down.');
}

/** The pictures of floor plans. They are in the database, so that every server and backup has them. */
export class Pictures {
  readonly #data: Store;
  readonly #blobs: Blobs;
  readonly #quota = new Quota(QUOTA);

  constructor(data: Store) {
    this.#data = data;
    this.#blobs = new Blobs(data.database);
  }

  /** The record comes first: it holds a place in the quota, and lets the sweep find a half-written file. */
  async add(principal: Principal, bytes: Uint8Array, id: string = randomUUID()): Promise<Picture> {
    const picture = { id, type: await mediaTypeOf(bytes), size: bytes.length };
    const stored = [...this.#data.all(pictureRecords)].map(
      ([other, { uploader }]) => [other, uploader] as const,
    );
    const save = (transaction: Transaction): void => {
      transaction.write(pictureRecords, id, {
        ...picture,
        uploader: principal.name,
        uploadedAt: clock.now(),
      });
      audit(transaction, { actor: principal.subject, action: 'board.picture.add', target: id });
    };
    await this.#quota.admit(principal, id, stored, () => this.#data.transact(save));
    await this.#blobs.write(BLOB_PREFIX + id, bytes);
    return picture;
  }

  find(reader: Reader, principal: Principal, id: string): PictureRecord {
    const picture = reader.get(pictureRecords, id);
    if (picture && new BoardAccess(this.#data, reader, principal).seesPicture(picture)) return picture;
    throw pictureNotFound();
  }

  bytesOf({ id, size }: PictureRecord): AsyncIterable<Uint8Array> {
    return this.#blobs.stream(BLOB_PREFIX + id, size);
  }

  async remove(principal: Principal, id: string): Promise<void> {
    await this.#data.transact((transaction) => {
      if (this.find(transaction, principal, id).uploader !== principal.name && !hasRole(principal, 'admin'))
        throw new ApiError(
          403,
          'boards:picture.notmodifiable',
          'Only its uploader or an admin deletes a picture.',
        );
      transaction.write(pictureRecords, id, null);
      audit(transaction, { actor: principal.subject, action: 'board.picture.delete', target: id });
    });
    await this.#blobs.remove(BLOB_PREFIX + id);
  }

  /** Removes the pictures that no board uses and that came before `horizon`, and the files of deleted ones. */
  async sweep(horizon: number): Promise<void> {
    const data = this.#data;
    const names = (await this.#blobs.names()).filter((name) => name.startsWith(BLOB_PREFIX));
    await data.catchUp?.();
    await data.transact((transaction) => {
      const boards = [...data.all(boardRecords).keys()].flatMap(
        (id) => transaction.get(boardRecords, id) ?? [],
      );
      const used = new Set(boards.flatMap(plansOf).map(({ pictureId }) => pictureId));
      for (const { id, uploadedAt } of data.all(pictureRecords).values())
        if (uploadedAt < horizon && !used.has(id)) transaction.write(pictureRecords, id, null);
    });
    for (const name of names)
      if (!data.get(pictureRecords, name.slice(BLOB_PREFIX.length))) await this.#blobs.remove(name);
  }
}
