import { bigEndian, concat, NO_BYTES, readBigEndian } from '../bytes.ts';
import { derive } from '../cipher/suites.ts';
import type { VersionedKey } from '../model.ts';
import {
  type Address,
  DOWN,
  HELLO,
  HINT,
  openFrame,
  sealFrame,
  sealing,
  tagOf,
  UP,
  WELCOME,
} from './frames.ts';

// The frames outside a session. Each has a key of its own, so its counter is 0.

export interface Hello {
  readonly keyVersion: number;
  /** The device holds a newer key too, and tries this one in case the server has lost that. */
  readonly fallback: boolean;
  readonly boot: Uint8Array;
  readonly challenge: Uint8Array;
}

export interface Welcome {
  /** `session(7) ‖ upKey(16) ‖ downKey(16)` */
  readonly secrets: Uint8Array;
  readonly ticket: Uint8Array;
  readonly serverTime: number;
}

/** The public inputs of a session, which a confirm repeats. */
export interface Terms {
  readonly keyVersion: number;
  readonly boot: Uint8Array;
  readonly ticket: Uint8Array;
  readonly challenge: Uint8Array;
}

export function sealHello(device: Address, key: Uint8Array, hello: Hello): Uint8Array {
  const { keyVersion, fallback, boot, challenge } = hello;
  const header = concat(
    Uint8Array.of(HELLO),
    bigEndian(keyVersion, 4),
    Uint8Array.of(+fallback),
    boot,
    challenge,
  );
  return sealFrame(sealing(device, UP, derive('hello', [key, challenge])), 0, header, NO_BYTES);
}

/** Unverified until `verifyHello`, which needs the key that it names. */
export function readHello(frame: Uint8Array): Hello {
  return {
    keyVersion: readBigEndian(frame, 1, 5),
    fallback: readBigEndian(frame, 5, 6) % 2 === 1,
    boot: frame.subarray(6, 14),
    challenge: frame.subarray(14, 30),
  };
}

export function verifyHello(device: Address, key: Uint8Array, frame: Uint8Array): boolean {
  const helloKey = derive('hello', [key, readHello(frame).challenge]);
  return openFrame(sealing(device, UP, helloKey), 0, frame) !== undefined;
}

export function sealWelcome(
  device: Address,
  key: Uint8Array,
  challenge: Uint8Array,
  salt: Uint8Array,
  { secrets, ticket, serverTime }: Welcome,
): Uint8Array {
  const plaintext = concat(secrets.subarray(0, 7), ticket, secrets.subarray(7), bigEndian(serverTime, 8));
  const how = sealing(device, DOWN, derive('welcome', [key, challenge, salt]));
  return sealFrame(how, 0, concat(Uint8Array.of(WELCOME), salt), plaintext);
}

export function openWelcome(
  device: Address,
  key: Uint8Array,
  challenge: Uint8Array,
  frame: Uint8Array,
): Welcome | undefined {
  const salt = frame.subarray(1, 17);
  const plaintext = openFrame(sealing(device, DOWN, derive('welcome', [key, challenge, salt])), 0, frame);
  if (plaintext === undefined) return undefined;
  return {
    secrets: concat(plaintext.subarray(0, 7), plaintext.subarray(15, 47)),
    ticket: plaintext.subarray(7, 15),
    serverTime: readBigEndian(plaintext, 47, 55),
  };
}

export function writeTerms({ keyVersion, boot, ticket, challenge }: Terms): Uint8Array {
  return concat(bigEndian(keyVersion, 4), boot, ticket, challenge);
}

export function readTerms(confirm: Uint8Array): Terms {
  return {
    keyVersion: readBigEndian(confirm, 12, 16),
    boot: confirm.subarray(16, 24),
    ticket: confirm.subarray(24, 32),
    challenge: confirm.subarray(32, 48),
  };
}

/** Tells the sender of `refused` that its session is unknown. */
export function sealHint(
  device: Address,
  key: VersionedKey,
  salt: Uint8Array,
  refused: Uint8Array,
): Uint8Array {
  const header = concat(
    Uint8Array.of(HINT),
    bigEndian(key.version, 4),
    salt,
    refused.subarray(1, 8),
    tagOf(refused),
  );
  return sealFrame(sealing(device, DOWN, derive('hint', [key.bytes, salt])), 0, header, NO_BYTES);
}

export function openHint(
  device: Address,
  keys: readonly VersionedKey[],
  frame: Uint8Array,
): { session: Uint8Array; refusedTag: Uint8Array } | undefined {
  const key = keys.find(({ version }) => version === readBigEndian(frame, 1, 5));
  if (key === undefined) return undefined;
  const how = sealing(device, DOWN, derive('hint', [key.bytes, frame.subarray(5, 21)]));
  return openFrame(how, 0, frame) && { session: frame.subarray(21, 28), refusedTag: frame.subarray(28, 44) };
}
