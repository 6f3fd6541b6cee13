import { fromHex, toHex } from '../bytes.ts';
import type { CborReader } from '../wire/cbor.ts';
import type { ExtensionDownlink } from '../wire/extensions.ts';
import { RELEASE_NAME } from './statements.ts';

/** The bits and message types of updates. */
export const UPDATE_WIRE = {
  deviceAbility: 1 << 3,
  serverAbility: 1 << 0,
  up: { report: 8, pull: 9 },
  down: { offer: 7, chunk: 8, reportRequest: 9 },
} as const;

/** The most that a chunk's other items take. */
export const CHUNK_HEAD_BYTES = 20;
const ID_BYTES = 8;

/** How a device's latest attempt stands, in the order of the numbers that are sent. */
export const ATTEMPT_STATES = [
  'idle',
  'loading',
  'on-trial',
  'installed',
  'rolled-back',
  'no-key',
  'bad-signature',
  'bad-manifest',
  'wrong-board',
  'older-security',
  'too-large',
  'wrong-hash',
  'storage-failed',
  'cannot-start',
] as const;
export type AttemptState = (typeof ATTEMPT_STATES)[number];

export interface FirmwareReport {
  /** Changes with each new report. The offer that answers it repeats it. */
  readonly serial: number;
  readonly board: string;
  /** Empty when the device does not know it. */
  readonly version: string;
  readonly securityVersion: number;
  /** Both in hex, and empty for none. */
  readonly build: string;
  readonly keyId: string;
  /** The number of the offer that `state` and `offset` are about, or 0. */
  readonly attempt: number;
  /** `unknown` for one that a later release added. All of those are failures. */
  readonly state: AttemptState | 'unknown';
  readonly offset: number;
}

/** Asks for `count` chunks of `size` bytes. */
export interface Pull {
  readonly imageId: string;
  readonly offset: number;
  readonly size: number;
  readonly count: number;
}

export interface Offer {
  readonly serial: number;
  /** 0 with a key step, and with nothing. */
  readonly attempt: number;
  /** A signed statement. Empty when there is nothing to do. */
  readonly signed: Uint8Array;
}

export interface Chunk {
  readonly imageId: string;
  readonly offset: number;
  readonly bytes: Uint8Array;
}

/** The start of an image's hash, by which pulls and chunks name it. */
export function imageIdOf(sha256: string): string {
  return sha256.slice(0, 2 * ID_BYTES);
}

export function reportItems(report: FirmwareReport & { readonly state: AttemptState }): unknown[] {
  const { serial, board, version, securityVersion, build, keyId, attempt, state, offset } = report;
  const firmware = [board, version, securityVersion, fromHex(build), fromHex(keyId)];
  return [serial, ...firmware, attempt, ATTEMPT_STATES.indexOf(state), offset];
}

export function readFirmwareReport(items: CborReader): FirmwareReport {
  const [serial, board, version] = [items.count(), items.text(), items.text()];
  if (!RELEASE_NAME.test(board) || (version !== '' && !RELEASE_NAME.test(version)))
    throw new Error('a board or version is 1 to 31 letters, digits and . _ + -');
  return {
    serial,
    board,
    version,
    securityVersion: items.count(),
    build: readOptionalId(items),
    keyId: readOptionalId(items),
    attempt: items.count(),
    state: ATTEMPT_STATES[items.count()] ?? 'unknown',
    offset: items.count(),
  };
}

function readOptionalId(items: CborReader): string {
  const id = items.bytes();
  if (id.length !== 0 && id.length !== ID_BYTES) throw new Error(`expected ${ID_BYTES} bytes, or none`);
  return toHex(id);
}

export function pullItems({ imageId, offset, size, count }: Pull): unknown[] {
  return [fromHex(imageId), offset, size, count];
}

export function readPull(items: CborReader): Pull {
  return {
    imageId: toHex(items.bytes(ID_BYTES)),
    offset: items.count(),
    size: items.count(),
    count: items.count(),
  };
}

export function offerMessage({ serial, attempt, signed }: Offer): ExtensionDownlink {
  return { number: UPDATE_WIRE.down.offer, name: 'firmware-offer', items: [serial, attempt, signed] };
}

export function readOffer(items: CborReader): Offer {
  return { serial: items.count(), attempt: items.count(), signed: items.bytes() };
}

export function chunkMessage({ imageId, offset, bytes }: Chunk): ExtensionDownlink {
  return { number: UPDATE_WIRE.down.chunk, name: 'firmware-chunk', items: [fromHex(imageId), offset, bytes] };
}

export function readChunk(items: CborReader): Chunk {
  return { imageId: toHex(items.bytes(ID_BYTES)), offset: items.count(), bytes: items.bytes() };
}

export const REPORT_REQUEST: ExtensionDownlink = {
  number: UPDATE_WIRE.down.reportRequest,
  name: 'firmware-report-request',
  items: [],
};
