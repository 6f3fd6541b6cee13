import type { SessionLink } from '../device/extensions.ts';
import { MAX_PLAINTEXT_BYTES } from '../wire/downlinks.ts';
import { CHUNK_HEAD_BYTES, type Chunk, imageIdOf, pullItems, UPDATE_WIRE } from './messages.ts';
import type { Manifest } from './statements.ts';

const CHUNK_BYTES = MAX_PLAINTEXT_BYTES - CHUNK_HEAD_BYTES;
const WINDOW = 8;
export const LONGEST_WAIT_MS = 60_000;

export function shortestWait(link: SessionLink): number {
  return link.patience / 3;
}

/** Decides what to pull, and which chunk comes next, within one session. */
export class Download {
  /** How much has been taken. */
  offset: number;
  readonly #link: SessionLink;
  readonly #imageId: string;
  readonly #size: number;
  #requested: number;
  #progressedAt = 0;
  #wait: number;
  #hasRewound = false;

  constructor(link: SessionLink, { sha256, size }: Manifest, offset: number) {
    this.#link = link;
    this.#imageId = imageIdOf(sha256);
    this.#size = size;
    this.offset = offset;
    this.#requested = offset;
    this.#wait = shortestWait(link);
  }

  get dueAt(): number {
    return this.#progressedAt + this.#wait;
  }

  /** True if the chunk is the next one, which the caller must then write. */
  take({ imageId, offset, bytes }: Chunk): boolean {
    if (imageId !== this.#imageId) return false;
    if (offset > this.offset && !this.#hasRewound) {
      // One was lost. Those behind it are still on their way, and must not each cause a pull.
      this.#requested = this.offset;
      this.#hasRewound = true;
    }
    if (offset !== this.offset) return false;
    if (bytes.length !== Math.min(CHUNK_BYTES, this.#size - offset))
      throw new Error('a chunk has the wrong size');
    this.offset += bytes.length;
    this.#requested = Math.max(this.#requested, this.offset);
    this.#progressedAt = this.#link.now();
    this.#wait = Math.max(shortestWait(this.#link), (this.#wait * 3) / 4);
    this.#hasRewound = false;
    return true;
  }

  pull(): void {
    const now = this.#link.now();
    if (this.#requested > this.offset && now >= this.dueAt) {
      this.#requested = this.offset;
      this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT_MS);
    }
    const onTheirWay = Math.floor((this.#requested - this.offset) / CHUNK_BYTES);
    if (this.#requested === this.#size || onTheirWay > WINDOW / 2) return;
    const pull = {
      imageId: this.#imageId,
      offset: this.#requested,
      size: CHUNK_BYTES,
      count: WINDOW - onTheirWay,
    };
    if (this.#requested === this.offset) this.#progressedAt = now;
    this.#requested = Math.min(this.#size, pull.offset + pull.count * CHUNK_BYTES);
    this.#link.send(UPDATE_WIRE.up.pull, pullItems(pull));
  }
}
