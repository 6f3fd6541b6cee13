import { readBigEndian } from '../bytes.ts';
import type { VersionedKey } from '../model.ts';
import { Channel } from '../wire/channel.ts';
import { type Address, UP } from '../wire/frames.ts';
import { openWelcome, sealHello, writeTerms } from '../wire/handshake.ts';
import type { DeviceHost } from './host.ts';
import type { Keyring } from './keyring.ts';
import { Session } from './session.ts';

const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 30_000;
const CONFIRM_TRIES = 3;

/** Says hello and confirms, again and again, until a session stands. */
export class Dialler {
  /** When `step` has something to do; undefined while no handshake is under way. */
  dueAt: number | undefined;
  boot: Uint8Array;
  readonly #address: Address;
  readonly #keyring: Keyring;
  readonly #host: DeviceHost;
  #hello: { key: VersionedKey; challenge: Uint8Array } | undefined;
  /** Hellos since a session last stood, which picks the key, and since the last restart, which sets the wait. */
  #attempts = 0;
  #doublings = 0;
  #confirmsLeft = 0;

  constructor(address: Address, keyring: Keyring, host: DeviceHost) {
    this.#address = address;
    this.#keyring = keyring;
    this.#host = host;
    this.boot = host.random(8);
  }

  /** Starts afresh within `jitter` ms. */
  restart(jitter = 0): void {
    this.#hello = undefined;
    this.#doublings = 0;
    this.#confirmsLeft = 0;
    this.dueAt = this.#host.monotonic() + jitter * this.#chance();
  }

  stop(): void {
    this.#hello = undefined;
    this.#attempts = 0;
    this.dueAt = undefined;
  }

  /** Sends a hello, or returns true if it is the turn of a confirm. */
  step(now: number): boolean {
    if (this.#confirmsLeft > 0) {
      this.#confirmsLeft--;
      this.dueAt = now + FIRST_WAIT_MS;
      return true;
    }
    const key = this.#keyring.forHello(this.#attempts++);
    const challenge = this.#host.random(16);
    this.#hello = { key, challenge };
    const wait = Math.min(FIRST_WAIT_MS * 2 ** this.#doublings++, LONGEST_WAIT_MS);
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

  /** Takes one welcome, for the latest challenge only. */
  welcome(frame: Uint8Array): { session: Session; serverTime: number } | undefined {
    if (this.#hello === undefined) return undefined;
    const { key, challenge } = this.#hello;
    const welcome = openWelcome(this.#address, key.bytes, challenge, frame);
    if (welcome === undefined) return undefined;
    // Taking it twice would start the same keys at counter 0 again.
    this.#hello = undefined;
    this.#confirmsLeft = CONFIRM_TRIES;
    this.dueAt = this.#host.monotonic();
    const terms = writeTerms({ keyVersion: key.version, boot: this.boot, ticket: welcome.ticket, challenge });
    const session = new Session(new Channel(this.#address, UP, welcome.secrets), key, terms);
    return { session, serverTime: welcome.serverTime };
  }

  #chance(): number {
    return readBigEndian(this.#host.random(2)) / 0x10000;
  }
}
