import { sameBytes } from '../bytes.ts';
import type { Reply, VersionedKey } from '../model.ts';
import type { Channel } from '../wire/channel.ts';
import { tagOf } from '../wire/frames.ts';

const TAGS_KEPT = 4;

/** What a device knows within one session. None of it outlives the session. */
export class Session {
  readonly channel: Channel;
  /** The device key that opened it. */
  readonly key: VersionedKey;
  /** The rest of a confirm's header. */
  readonly terms: Uint8Array;
  /** Whether the server has been heard in it. */
  established = false;

  commandNumber = 0;
  reply: Reply | undefined;
  desiredVersion = 0;
  groupsVersion = 0;
  exchange: { readonly key: VersionedKey; readonly devicePublic: Uint8Array } | undefined;

  readonly #lastFrames: Uint8Array[] = [];

  constructor(channel: Channel, key: VersionedKey, terms: Uint8Array) {
    this.channel = channel;
    this.key = key;
    this.terms = terms;
  }

  sealData(plaintext: Uint8Array): Uint8Array {
    const frame = this.channel.seal(plaintext);
    if (this.#lastFrames.push(frame) > TAGS_KEPT) this.#lastFrames.shift();
    return frame;
  }

  sealedLately(tag: Uint8Array): boolean {
    return this.#lastFrames.some((frame) => sameBytes(tagOf(frame), tag));
  }
}
