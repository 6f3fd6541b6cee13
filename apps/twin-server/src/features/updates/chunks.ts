import { setTimeout as sleep } from 'node:timers/promises';
import {
  CHUNK_HEAD_BYTES,
  chunkMessage,
  imageIdOf,
  MAX_PLAINTEXT_BYTES,
  type Peer,
  type Pull,
} from '@twinseal/envelope';
import type { Blobs } from '../../core/blobs/blobs.ts';
import { imageOf } from './releases.ts';
import type { Grant } from './reports.ts';

const MIN_CHUNK_BYTES = 128;
const MAX_CHUNKS_OWED = 16;
/** Chunks are sealed for this long at a time, which is the most that they hold a reading up. */
const SLICE_MS = 0.25;
/** The rest grows with the time that a slice really took, so a busy machine sends less. */
const REST_PER_WORK = 6;
const LONGEST_REST_MS = 50;

/** The bytes from `offset` to `end` are still to be sent. */
interface Debt {
  readonly peer: Peer<unknown>;
  readonly size: number;
  grant: Grant;
  offset: number;
  end: number;
}

/** Answers pulls in turns, in a small share of the server's time however many there are. */
export class ChunkSender {
  readonly #blobs: Blobs;
  readonly #holds: (grant: Grant) => boolean;
  readonly #onError: (error: unknown) => void;
  /** By session. */
  readonly #debts = new Map<object, Debt>();
  #sending: Promise<void> | undefined;

  constructor(blobs: Blobs, holds: (grant: Grant) => boolean, onError: (error: unknown) => void) {
    this.#blobs = blobs;
    this.#holds = holds;
    this.#onError = onError;
  }

  /**
   * False if the grant does not cover the pull. Throws for one that breaks the protocol. A device that pulls
   * again keeps its place in the line.
   */
  pull(peer: Peer<unknown>, grant: Grant, { imageId, offset, size, count }: Pull): boolean {
    const { release } = grant;
    if (!this.#holds(grant) || imageId !== imageIdOf(release.sha256)) return false;
    const largest = Math.min(peer.profile.inbox, MAX_PLAINTEXT_BYTES) - CHUNK_HEAD_BYTES;
    if (size < MIN_CHUNK_BYTES || size > largest)
      throw new Error(`a chunk has ${MIN_CHUNK_BYTES} to ${largest} bytes`);
    if (offset >= release.size || count === 0) throw new Error('the pull names no part of the image');
    const owed = this.#debts.get(peer.session);
    const goesOn = owed?.grant.release.blob === release.blob && owed.size === size && owed.end === offset;
    const debt = goesOn ? owed : { peer, grant, size, offset, end: offset };
    debt.grant = grant;
    debt.end = Math.min(offset + count * size, debt.offset + MAX_CHUNKS_OWED * size, release.size);
    this.#debts.set(peer.session, debt);
    this.#sending ??= this.#sendAll();
    return true;
  }

  async stop(): Promise<void> {
    this.#debts.clear();
    await this.#sending;
  }

  async #sendAll(): Promise<void> {
    for (let worked = 0; this.#debts.size > 0; ) {
      await sleep(Math.min(Math.ceil(REST_PER_WORK * worked), LONGEST_REST_MS));
      const startedAt = performance.now();
      const until = startedAt + SLICE_MS;
      for (const [session, debt] of this.#debts) {
        if (this.#holds(debt.grant)) await this.#pay(debt, until);
        else debt.end = 0;
        // A pull may have replaced the debt meanwhile. What is left goes to the back of the line.
        const left = this.#debts.get(session);
        this.#debts.delete(session);
        if (left && left.offset < left.end) this.#debts.set(session, left);
        if (performance.now() >= until) break;
      }
      worked = performance.now() - startedAt;
    }
    this.#sending = undefined;
  }

  /** Sends at least one chunk. What cannot be read is dropped, and the device pulls it again. */
  async #pay(debt: Debt, until: number): Promise<void> {
    const { peer } = debt;
    const { release } = debt.grant;
    try {
      do {
        const { offset } = debt;
        const bytes = await this.#blobs.read(
          imageOf(release),
          offset,
          Math.min(debt.size, release.size - offset),
        );
        peer.send(chunkMessage({ imageId: imageIdOf(release.sha256), offset, bytes }));
        debt.offset += bytes.length;
      } while (debt.offset < debt.end && performance.now() < until);
    } catch (error) {
      debt.end = 0;
      this.#onError(error);
    }
  }
}
