import { readBigEndian } from '../bytes.ts';
import type { VersionedKey } from '../model.ts';
import { Channel } from '../wire/channel.ts';
import { type Address, UP } from '../wire/frames.ts';
import { openWelcome, sealHello, writeTerms } from '../wire/handshake.ts';
import type { DeviceHost } from './host.ts';
import type { Keyring } from './keyring.ts';
import type { Patience } from './patience.ts';
import { Session } from './session.ts';

const LONGEST_WAIT_MS = 30_000;
const CONFIRM_TRIES = 3;
/** At the longest wait, enough for a welcome that takes 90 s. */
const HELLOS_KEPT = 4;

interface SentHello {
  readonly key: VersionedKey;
  readonly challenge: Uint8Array;
  readonly sentAt: number;
}

/** Says hello and confirms, again and again, until a session stands. */
export class Dialler {
  /** When `step` has something to do; undefined while no handshake is under way. */
  dueAt: number | undefined;
  boot: Uint8Array;
  readonly #address: Address;
  readonly #keyring: Keyring;
  readonly #host: DeviceHost;
  readonly #patience: Patience;
  /** Those that may still be answered, newest first. */
  #hellos: SentHello[] = [];
  /** Hellos since a session last stood, which picks the key, and since the last restart, which sets the wait. */
  #attempts = 0;
  #doublings = 0;
  #confirmsLeft = 0;

  constructor(address: Address, keyring: Keyring, patience: Patience, host: DeviceHost) {
    this.#patience = patience;
    this.#address = address;
    this.#keyring = keyring;
    this.#host = host;
    this.boot = host.random(8);
  }

  /** Starts afresh within `jitter` ms. */
  restart(jitter = 0): void {
    this.#hellos = [];
    this.#doublings = 0;
    this.#confirmsLeft = 0;
    this.dueAt = this.#host.monotonic() + jitter * this.#chance();
  }

  stop(): void {
    this.#hellos = [];
    this.#attempts = 0;
    this.dueAt = undefined;
  }

  /** Sends a hello, or returns true if it is the turn of a confirm. */
  step(now: number): boolean {
    const { handshakeGap, listen } = this.#patience;
    if (this.#confirmsLeft > 0) {
      this.#confirmsLeft--;
      this.dueAt = now + (this.#confirmsLeft > 0 ? handshakeGap : listen);
      return true;
    }
    const key = this.#keyring.forHello(this.#attempts++);
    const challenge = this.#host.random(16);
    this.#hellos = [{ key, challenge, sentAt: now }, ...this.#hellos].slice(0, HELLOS_KEPT);
    const wait = Math.min(handshakeGap * 2 ** this.#doublings++, LONGEST_WAIT_MS);
    this.dueAt = now + wait * (1 - this.#chance() / 4);
    const hello = {
      keyVersion: key.version,
      fallback: key !== this.#keyring.newest,
      boot: this.boot,
      challenge,
    };
    this.#host.publish(sealHello(this.#address, key.bytes, hello));
    return false;
  }

  /** Takes the first welcome that answers a recent hello. `unixTime` is the best guess at the time now. */
  welcome(frame: Uint8Array, now: number): { session: Session; unixTime: number } | undefined {
    for (const { key, challenge, sentAt } of this.#hellos) {
      const welcome = openWelcome(this.#address, key.bytes, challenge, frame);
      if (welcome === undefined) continue;
      // Taking it twice would start the same keys at counter 0 again.
      this.#hellos = [];
      this.#patience.observe(now - sentAt);
      this.#confirmsLeft = CONFIRM_TRIES;
      this.dueAt = now;
      const { ticket, secrets, serverTime } = welcome;
      const terms = writeTerms({ keyVersion: key.version, boot: this.boot, ticket, challenge });
      const session = new Session(new Channel(this.#address, UP, secrets), key, terms);
      return { session, unixTime: serverTime + (now - sentAt) / 2 };
    }
    return undefined;
  }

  #chance(): number {
    return readBigEndian(this.#host.random(2)) / 0x10000;
  }
}
