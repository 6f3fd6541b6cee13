import type { SuiteName } from '../bundle.ts';
import { concat, fromHex } from '../bytes.ts';
import { TAG_BYTES } from '../cipher/ascon.ts';
import { SUITES } from '../cipher/suites.ts';

export const MAX_FRAME_BYTES = 4096;
export const LAST_COUNTER = 0xffffff00;

export const UP = 0;
export const DOWN = 1;
export const AMONG_GROUP = 2;
export type Direction = typeof UP | typeof DOWN | typeof AMONG_GROUP;

export const HELLO = 0x11;
export const WELCOME = 0x12;
export const CONFIRM = 0x13;
export const HINT = 0x14;
export const DATA = 0x15;
export const GROUP = 0x16;

/** `body` is the plaintext's length where that is fixed. */
const LAYOUTS: Record<number, { name: string; header: number; body?: number }> = {
  [HELLO]: { name: 'hello', header: 30, body: 0 },
  [WELCOME]: { name: 'welcome', header: 17, body: 55 },
  [CONFIRM]: { name: 'confirm', header: 48 },
  [HINT]: { name: 'hint', header: 44, body: 0 },
  [DATA]: { name: 'data', header: 12 },
  [GROUP]: { name: 'group', header: 25 },
};

/** The frame's first byte, if that is a type and the frame's length suits it. */
export function frameType(frame: Uint8Array): number | undefined {
  const layout = LAYOUTS[frame[0] ?? 0];
  if (layout === undefined || frame.length > MAX_FRAME_BYTES) return undefined;
  const body = frame.length - layout.header - TAG_BYTES;
  return (layout.body === undefined ? body > 0 : body === layout.body) ? frame[0] : undefined;
}

/** What a frame claims to be, for people. */
export function frameName(frame: Uint8Array): string | undefined {
  return LAYOUTS[frameType(frame) ?? 0]?.name;
}

export function headerBytes(type: number | undefined): number {
  return LAYOUTS[type ?? 0]?.header ?? 0;
}

export function tagOf(frame: Uint8Array): Uint8Array {
  return frame.subarray(-TAG_BYTES);
}

/** Whose frames these are: a device by its handle, or a group by its id. */
export interface Address {
  readonly handle: string;
  readonly suite: SuiteName;
}

export interface Sealing {
  readonly suite: SuiteName;
  /** The handle's bytes. */
  readonly address: Uint8Array;
  readonly direction: Direction;
  readonly key: Uint8Array;
}

export function sealing({ handle, suite }: Address, direction: Direction, key: Uint8Array): Sealing {
  return { suite, address: fromHex(handle), direction, key };
}

export function sealFrame(
  how: Sealing,
  counter: number,
  header: Uint8Array,
  plaintext: Uint8Array,
): Uint8Array {
  const data = associatedData(how, header, header.length);
  return concat(header, SUITES[how.suite].seal(how.key, counter, data, plaintext));
}

/** Takes a frame that `frameType` has passed. */
export function openFrame(how: Sealing, counter: number, frame: Uint8Array): Uint8Array | undefined {
  const length = headerBytes(frame[0]);
  return SUITES[how.suite].open(how.key, counter, associatedData(how, frame, length), frame.subarray(length));
}

// One buffer for each length, used up before the call returns, spares an allocation for every frame.
const dataBuffers: Uint8Array[] = [];

function associatedData(
  { address, direction }: Sealing,
  frame: Uint8Array,
  headerLength: number,
): Uint8Array {
  dataBuffers[headerLength] ??= new Uint8Array(9 + headerLength);
  const data = dataBuffers[headerLength];
  for (let i = 0; i < 8; i++) data[i] = address[i] ?? 0;
  data[8] = direction;
  for (let i = 0; i < headerLength; i++) data[9 + i] = frame[i] ?? 0;
  return data;
}
