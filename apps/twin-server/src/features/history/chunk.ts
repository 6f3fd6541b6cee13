import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Json } from '../../base/json/json.ts';
import { parseJson, stringifyJson } from '../../base/json/text.ts';
import { ByteReader, decimalPlaces, pushVarint, unzigzag, zigzag } from './numbers.ts';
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
  const reader = new ByteReader(chunk, 1);
  const count = reader.varint();
  const times: number[] = [];
  for (let time = 0, pace = 0; times.length < count; ) {
    pace += unzigzag(reader.varint());
    time += pace;
    times.push(time);
  }
  const [encoding, sourcing] = [(chunk[0] ?? 0) & 0x0f, (chunk[0] ?? 0) & 0xf0];
  const sources: Source[] = Array(count).fill(sourcing === ALL_SEALED ? SEALED : UNKNOWN);
  if (sourcing === LISTED) {
    const stretches: [Source, number][] = JSON.parse(inflateRawSync(reader.take(reader.varint())).toString());
    let start = 0;
    for (const [source, points] of stretches) {
      sources.fill(source, start, start + points);
      start += points;
    }
  }
  if (encoding === ANYTHING) {
    return { times, sources, values: parseJson(inflateRawSync(reader.take()).toString()) as Json[] };
  }
  const values: Json[] = [];
  if (encoding === DOUBLES) {
    const doubles = transpose(inflateRawSync(reader.take()), count);
    while (values.length < count) {
      const value = doubles.readDoubleLE(values.length * 8);
      values.push(Number.isNaN(value) ? null : value);
    }
    return { times, values, sources };
  }
  const scale = 10 ** reader.varint();
  for (let scaled = 0; values.length < count; ) {
    const step = reader.varint();
    if (step > 0) scaled += unzigzag(step - 1);
    values.push(step > 0 ? scaled / scale : null);
  }
  return { times, values, sources };
}
