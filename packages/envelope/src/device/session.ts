import { sameBytes } from '../bytes.ts';
import type { Reply, VersionedKey } from '../model.ts';
import type { Channel } from '../wire/channel.ts';
import { tagOf } from '../wire/frames.ts';

const TAGS_KEPT = 4;
const REQUESTS_KEPT = 256;

/** A frame that asked for an ack. */
interface Request {
  readonly counter: number;
  readonly sentAt: number;
  readonly tag: Uint8Array;
}

/** What a device knows within one session. None of it outlives the session. */
export class Session {
  readonly channel: Channel;
  /** The device key that opened it. */
  readonly key: VersionedKey;
  /** The rest of a confirm's header. */
  readonly terms: Uint8Array;
  /** Whether the server has been heard in it. */
  established = false;
  serverAbilities = 0;

  commandNumber = 0;
  reply: Reply | undefined;
  desiredVersion = 0;
  groupsVersion = 0;
  exchange: { readonly key: VersionedKey; readonly devicePublic: Uint8Array } | undefined;

  readonly #lastFrames: Uint8Array[] = [];
  /** Those still unanswered, oldest first. */
  #requests: Request[] = [];

  constructor(channel: Channel, key: VersionedKey, terms: Uint8Array) {
    this.channel = channel;
    this.key = key;
    this.terms = terms;
  }

  /** Give `askedAt` for a message that asks for an ack. */
  sealData(plaintext: Uint8Array, askedAt?: number): Uint8Array {
    const { counter } = this.channel;
    const frame = this.channel.seal(plaintext);
    if (this.#lastFrames.push(frame) > TAGS_KEPT) this.#lastFrames.shift();
    if (askedAt !== undefined) this.#requests.push({ counter, sentAt: askedAt, tag: tagOf(frame) });
    if (this.#requests.length > REQUESTS_KEPT) this.#requests.shift();
    return frame;
  }

  /** Closes the requests up to `counter`, and returns when that one was sent, if it was still open. */
  answered(counter: number): number | undefined {
    const request = this.#requests.find((open) => open.counter === counter);
    this.#requests = this.#requests.filter((open) => open.counter > counter);
    return request?.sentAt;
  }

  /** On a slow link, many frames leave before a hint comes back. So an open request counts too. */
  sealedLately(tag: Uint8Array): boolean {
    const tags = [...this.#lastFrames.map(tagOf), ...this.#requests.map((request) => request.tag)];
    return tags.some((sealed) => sameBytes(sealed, tag));
  }
}
