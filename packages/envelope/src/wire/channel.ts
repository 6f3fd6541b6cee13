import type { SuiteName } from '../bundle.ts';
import { bigEndian, concat, fromHex, readBigEndian } from '../bytes.ts';
import {
  type Address,
  CONFIRM,
  DATA,
  DOWN,
  LAST_COUNTER,
  openFrame,
  type Sealing,
  sealFrame,
  UP,
} from './frames.ts';

type Way = typeof UP | typeof DOWN;

export const SECRETS_BYTES = 39;
const WINDOW = 32;

// Filled for one call at a time, so that a session needs no arrays of its own.
const key = new Uint8Array(16);
const address = new Uint8Array(8);

export function counterOf(frame: Uint8Array): number {
  return readBigEndian(frame, 8, 12);
}

/** One end of a session: its keys, the counter that it seals with, and the counters that it has accepted. */
export class Channel {
  /** The next seal's counter. */
  counter = 0;
  /** `session(7) ‖ upKey(16) ‖ downKey(16) ‖ handle(8)`, a byte a character. An array would take four times the memory. */
  readonly #material: string;
  readonly #suite: SuiteName;
  readonly #sends: Way;
  #highest = -1;
  /** Bit n is set once counter `highest − n` has been accepted. */
  #seen = 0;

  constructor(device: Address, sends: Way, secrets: Uint8Array) {
    this.#material = String.fromCharCode(...secrets, ...fromHex(device.handle));
    this.#suite = device.suite;
    this.#sends = sends;
  }

  get exhausted(): boolean {
    return this.counter >= LAST_COUNTER;
  }

  get highest(): number {
    return this.#highest;
  }

  /** Whether this session's id stands in `bytes` at `start`, as it does in a confirm or data frame. */
  isNamedIn(bytes: Uint8Array, start = 1): boolean {
    for (let i = 0; i < 7; i++) if (bytes[start + i] !== this.#material.charCodeAt(i)) return false;
    return true;
  }

  /** Seals a data frame, or a confirm when given the session's terms. */
  seal(plaintext: Uint8Array, terms?: Uint8Array): Uint8Array {
    const counter = this.counter++;
    const header = new Uint8Array(12);
    header[0] = terms ? CONFIRM : DATA;
    for (let i = 0; i < 7; i++) header[1 + i] = this.#material.charCodeAt(i);
    header.set(bigEndian(counter, 4), 8);
    return sealFrame(this.#sealing(this.#sends), counter, terms ? concat(header, terms) : header, plaintext);
  }

  /** Checks the tag only. `accept` then checks the counter. */
  open(frame: Uint8Array): Uint8Array | undefined {
    return openFrame(this.#sealing(this.#sends === UP ? DOWN : UP), counterOf(frame), frame);
  }

  /** False for a counter that was accepted before, or is too old to tell. */
  accept(counter: number): boolean {
    const behind = this.#highest - counter;
    if (behind < 0) {
      this.#seen = -behind < WINDOW ? (this.#seen << -behind) | 1 : 1;
      this.#highest = counter;
      return true;
    }
    if (behind >= WINDOW || (this.#seen >>> behind) & 1) return false;
    this.#seen |= 1 << behind;
    return true;
  }

  #sealing(direction: Way): Sealing {
    const start = direction === UP ? 7 : 23;
    for (let i = 0; i < 16; i++) key[i] = this.#material.charCodeAt(start + i);
    for (let i = 0; i < 8; i++) address[i] = this.#material.charCodeAt(SECRETS_BYTES + i);
    return { suite: this.#suite, address, direction, key };
  }
}
