import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Json } from '../../base/json/json.ts';
import { parseJson, stringifyJson } from '../../base/json/text.ts';
import { SEALED, type Source, stretchesOf, UNKNOWN } from './sources.ts';

/** Points of one series, in the order they arrived. */
export interface Run {
  readonly times: number[];
  readonly values: Json[];
  readonly sources: Source[];
}

export function emptyRun(): Run {
  return { times: [], values: [], sources: [] };
}

export function sliceOf({ times, values, sources }: Run, start: number, end: number): Run {
  return {
    times: times.slice(start, end),
    values: values.slice(start, end),
    sources: sources.slice(start, end),
  };
}

export function joined(runs: readonly Run[]): Run {
  const empty = emptyRun();
  return {
    times: empty.times.concat(...runs.map(({ times }) => times)),
    values: empty.values.concat(...runs.map(({ values }) => values)),
    sources: empty.sources.concat(...runs.map(({ sources }) => sources)),
  };
}

// A chunk is: its encoding, the count, each time as a change of pace, any sources, then the values.
/** A power of ten, then each scaled value's step from the last, plus one; zero is a null. */
const DECIMALS = 0;
/** Doubles, with NaN for null, regrouped by byte position and deflated. */
const DOUBLES = 1;
/** A deflated JSON array. */
const ANYTHING = 2;
// The high half of the first byte tells of the sources. With 0 there, they are unknown.
const ALL_SEALED = 0x10;
/** A length, and that many bytes of deflated JSON: each source with its count. */
const LISTED = 0x20;

const MAX_DECIMAL_PLACES = 9;
const MAX_SCALED = 2 ** 50;

// Arithmetic, not shifts: these numbers exceed 32 bits.
const zigzag = (value: number): number => (value < 0 ? -2 * value - 1 : 2 * value);
const unzigzag = (value: number): number => (value % 2 === 0 ? value / 2 : -(value + 1) / 2);

function pushVarint(bytes: number[], value: number): void {
  let rest = value;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push((rest % 128) + 128);
  bytes.push(rest);
}

function decimalPlaces(values: readonly (number | null)[]): number | undefined {
  for (let places = 0; places <= MAX_DECIMAL_PLACES; places++) {
    const scale = 10 ** places;
    const fits = (value: number | null): boolean =>
      value === null || (Math.abs(value * scale) < MAX_SCALED && Math.round(value * scale) / scale === value);
    if (values.every(fits)) return places;
  }
  return undefined;
}

function transpose(bytes: Uint8Array, columns: number): Buffer {
  const rows = bytes.length / columns;
  const result = Buffer.alloc(bytes.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++)
      result[column * rows + row] = bytes[row * columns + column] ?? 0;
  }
  return result;
}

function encodeValues(values: Json[]): [encoding: number, bytes: ArrayLike<number>] {
  if (!values.every((value) => value === null || typeof value === 'number')) {
    return [ANYTHING, deflateRawSync(stringifyJson(values))];
  }
  const places = decimalPlaces(values);
  if (places === undefined) {
    const doubles = Buffer.alloc(values.length * 8);
    for (const [index, value] of values.entries()) doubles.writeDoubleLE(value ?? Number.NaN, index * 8);
    return [DOUBLES, deflateRawSync(transpose(doubles, 8))];
  }
  const bytes = [places];
  const scale = 10 ** places;
  let last = 0;
  for (const value of values) {
    const scaled = value === null ? last : Math.round(value * scale);
    pushVarint(bytes, value === null ? 0 : zigzag(scaled - last) + 1);
    last = scaled;
  }
  return [DECIMALS, bytes];
}

export function encodeChunk({ times, values, sources }: Run): Uint8Array {
  const [encoding, content] = encodeValues(values);
  const isAllSealed = sources.every((source) => source === SEALED);
  const head = [encoding | (isAllSealed ? ALL_SEALED : LISTED)];
  pushVarint(head, times.length);
  let [last, pace] = [0, 0];
  for (const time of times) {
    pushVarint(head, zigzag(time - last - pace));
    pace = time - last;
    last = time;
  }
  if (!isAllSealed) {
    const listed = deflateRawSync(JSON.stringify(stretchesOf(sources)));
    pushVarint(head, listed.length);
    for (const byte of listed) head.push(byte);
  }
  const chunk = new Uint8Array(head.length + content.length);
  chunk.set(head);
  chunk.set(content, head.length);
  return chunk;
}

export function decodeChunk(chunk: Uint8Array): Run {
  let offset = 1;
  const varint = (): number => {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = chunk[offset++] ?? 0;
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  };
  const count = varint();
  const times: number[] = [];
  for (let time = 0, pace = 0; times.length < count; ) {
    pace += unzigzag(varint());
    time += pace;
    times.push(time);
  }
  const [encoding, sourcing] = [(chunk[0] ?? 0) & 0x0f, (chunk[0] ?? 0) & 0xf0];
  const sources: Source[] = Array(count).fill(sourcing === ALL_SEALED ? SEALED : UNKNOWN);
  if (sourcing === LISTED) {
    const length = varint();
    const stretches: [Source, number][] = JSON.parse(
      inflateRawSync(chunk.subarray(offset, offset + length)).toString(),
    );
    offset += length;
    let start = 0;
    for (const [source, points] of stretches) {
      sources.fill(source, start, start + points);
      start += points;
    }
  }
  if (encoding === ANYTHING) {
    return { times, sources, values: parseJson(inflateRawSync(chunk.subarray(offset)).toString()) as Json[] };
  }
  const values: Json[] = [];
  if (encoding === DOUBLES) {
    const doubles = transpose(inflateRawSync(chunk.subarray(offset)), count);
    while (values.length < count) {
      const value = doubles.readDoubleLE(values.length * 8);
      values.push(Number.isNaN(value) ? null : value);
    }
    return { times, values, sources };
  }
  const scale = 10 ** varint();
  for (let scaled = 0; values.length < count; ) {
    const step = varint();
    if (step > 0) scaled += unzigzag(step - 1);
    values.push(step > 0 ? scaled / scale : null);
  }
  return { times, values, sources };
}
