import { concat, fromHex, toHex } from '../bytes.ts';
import type { Profile } from '../model.ts';
import { isObject, type Json, type JsonObject } from '../values.ts';
import { CborReader, checkJson, encodeCbor } from './cbor.ts';
import { type ExtensionMessage, LINK_ABILITIES } from './extensions.ts';

export const MAX_PATCH_BYTES = 4000;
export const MAX_DECLARATIONS = 64;
/** What a device states as `listen` on a fast link, and on the slowest that the link is made for. */
export const LISTEN_MS = 3000;
export const MAX_LISTEN_MS = 120_000;
const MIN_INBOX = 256;
const MAX_DRIFT = 500_000;

export interface ReadingHead {
  readonly now: number;
  readonly listen: number;
  readonly sequence: number;
  readonly held: number;
  readonly age: number;
}

export interface Patch {
  readonly patch: JsonObject;
  readonly hasFaults: boolean;
  /** Why the patch was unreadable. It is then empty, so that its sequence still settles. */
  readonly problem: string | undefined;
}

export interface ReadingMessage extends ReadingHead, Patch {
  readonly type: 'reading';
  /** It is for the twin alone: its original comes from the device's log. */
  readonly isCopy: boolean;
}

/** Every uplink but a reading, less the `now` that is added as it is sealed. */
export type Notice =
  | { type: 'status'; listen: number; floor: number; heartbeat: number; refused: number }
  | { type: 'declaration'; index: number; item: Json }
  /** `problem` says why the payload was unreadable. It is then null, so that the status still counts. */
  | { type: 'reply'; number: number; status: number; payload: Json; problem?: string }
  | { type: 'desired-result'; version: number; refusals: JsonObject }
  | { type: 'rotation-answer'; keyVersion: number; devicePublic: Uint8Array }
  | { type: 'groups-result'; version: number }
  | { type: 'profile'; listen: number; profile: Profile };

export type Uplink = ReadingMessage | ((Notice | ExtensionMessage) & { now: number });

/** Throws, naming the cause, for a patch that the server would refuse. */
export function encodePatch(patch: JsonObject): Uint8Array {
  checkJson(patch);
  checkFeatures(patch);
  const bytes = encodeCbor(patch);
  if (bytes.length > MAX_PATCH_BYTES) {
    throw new RangeError(`The reading takes ${bytes.length} bytes, and the limit is ${MAX_PATCH_BYTES}.`);
  }
  return bytes;
}

export function encodeReading(
  { now, listen, sequence, held, age }: ReadingHead,
  patch: Uint8Array,
  isCopy = false,
): Uint8Array {
  if (isCopy)
    return concat(
      encodeCbor([0, now, listen, sequence, held, age, null, true]).subarray(0, -2),
      patch,
      encodeCbor(true),
    );
  // The patch was encoded when it was queued, and takes the place of the one-byte null.
  return concat(encodeCbor([0, now, listen, sequence, held, age, null]).subarray(0, -1), patch);
}

export function encodeNotice(now: number, notice: Notice): Uint8Array {
  switch (notice.type) {
    case 'status':
      return encodeCbor([1, now, notice.listen, notice.floor, notice.heartbeat, notice.refused]);
    case 'declaration':
      return encodeCbor([2, now, notice.index, notice.item]);
    case 'reply':
      return encodeCbor([3, now, notice.number, notice.status, notice.payload]);
    case 'desired-result':
      return encodeCbor([4, now, notice.version, notice.refusals]);
    case 'rotation-answer':
      return encodeCbor([5, now, notice.keyVersion, notice.devicePublic]);
    case 'groups-result':
      return encodeCbor([6, now, notice.version]);
    case 'profile': {
      const { heartbeat, sleeps, rotates, joinsGroups, inbox, drift, itemCount, digest } = notice.profile;
      const abilities = +sleeps | (+rotates << 1) | (+joinsGroups << 2) | (notice.profile.extensions ?? 0);
      return encodeCbor([
        7,
        now,
        notice.listen,
        heartbeat,
        abilities,
        inbox,
        drift,
        itemCount,
        fromHex(digest),
      ]);
    }
  }
}

/** How many items each type of uplink has at least. */
const LENGTHS = [7, 6, 4, 5, 4, 4, 3, 9];

/** Undefined for a type that is neither the link's nor among `extensions`. Throws for anything malformed. */
export function decodeUplink(
  plaintext: Uint8Array,
  extensions?: { has(type: number): boolean },
): Uplink | undefined {
  // A reading's second byte is 0.
  const reader = new CborReader(plaintext, plaintext[1] === 0);
  const length = reader.array(1);
  const type = reader.count();
  if (length < (LENGTHS[type] ?? 0)) throw new Error('too few items');
  if (type >= LENGTHS.length && !extensions?.has(type)) return undefined;
  const now = reader.count();
  const count = (): number => reader.count();
  switch (type) {
    case 0:
      return readReading(reader, now);
    case 1:
      return { type: 'status', now, listen: count(), floor: count(), heartbeat: count(), refused: count() };
    case 2:
      return { type: 'declaration', now, index: count(), item: readLast(reader).payload };
    case 3:
      return { type: 'reply', now, number: count(), status: count(), ...readLast(reader) };
    case 4:
      return { type: 'desired-result', now, version: count(), refusals: reader.map() };
    case 5:
      return { type: 'rotation-answer', now, keyVersion: count(), devicePublic: reader.bytes(32) };
    case 6:
      return { type: 'groups-result', now, version: count() };
    case 7:
      return { type: 'profile', now, listen: count(), profile: readProfile(reader) };
    default:
      return { type: 'extension', now, number: type, items: reader, count: length - 2 };
  }
}

/** Reads the application's value that ends a message. A bad one must not take the message with it. */
function readLast(reader: CborReader): { payload: Json; problem?: string } {
  try {
    return { payload: reader.json() };
  } catch (error) {
    return { payload: null, problem: problemOf(error) };
  }
}

export function problemOf(error: unknown): string {
  return error instanceof Error ? error.message : 'unreadable';
}

function readReading(reader: CborReader, now: number): ReadingMessage {
  const listen = reader.count();
  const sequence = reader.count();
  const held = reader.count();
  const age = reader.count();
  if (held > sequence || sequence > 0xffffffff) throw new Error('the sequence is out of range');
  const { patch, hasFaults, problem } = readPatch(reader);
  const isCopy = problem === undefined && reader.isAtTrue;
  return { type: 'reading', now, listen, sequence, held, age, patch, hasFaults, problem, isCopy };
}

function readPatch(reader: CborReader): Patch {
  try {
    const start = reader.position;
    const patch = reader.map();
    checkFeatures(patch);
    if (reader.position - start > MAX_PATCH_BYTES) throw new Error(`over ${MAX_PATCH_BYTES} bytes`);
    return { patch, hasFaults: reader.sawFault, problem: undefined };
  } catch (error) {
    return { patch: {}, hasFaults: false, problem: problemOf(error) };
  }
}

export function decodePatch(bytes: Uint8Array): Patch {
  return readPatch(new CborReader(bytes, true));
}

function checkFeatures(patch: JsonObject): void {
  let fits = isObject(patch);
  for (const feature in patch) fits &&= patch[feature] === null || isObject(patch[feature]);
  if (!fits)
    throw new TypeError('A reading maps features to properties, as in {"climate":{"temperature":21.5}}.');
}

function readProfile(reader: CborReader): Profile {
  const heartbeat = reader.count();
  const abilities = reader.count();
  const inbox = reader.count();
  const drift = reader.count();
  const itemCount = reader.count();
  if (inbox < MIN_INBOX) throw new Error(`the inbox is under ${MIN_INBOX} bytes`);
  if (drift > MAX_DRIFT) throw new Error(`the drift is over ${MAX_DRIFT} ppm`);
  if (itemCount > MAX_DECLARATIONS) throw new Error(`more than ${MAX_DECLARATIONS} declarations`);
  return {
    heartbeat,
    sleeps: (abilities & 1) !== 0,
    rotates: (abilities & 2) !== 0,
    joinsGroups: (abilities & 4) !== 0,
    ...(abilities > LINK_ABILITIES && { extensions: abilities & ~LINK_ABILITIES }),
    inbox,
    drift,
    itemCount,
    digest: toHex(reader.bytes(8)),
  };
}
