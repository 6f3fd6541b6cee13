import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { parseJson, stringifyJson } from '../../base/json/text.ts';
import type { Collection, Committed } from '../contract/collection.ts';
import type { Span } from './generation.ts';

/** A stretch of one record's trail: its value before, then the time and content of each change. */
export type Segment<Value, Change> = readonly [base: Value | null, times: number[], changes: Change[]];

const PLAIN = 0;
const DEFLATED = 1;
// Below this, setting up zlib costs more than the space is worth.
const DEFLATE_FROM_BYTES = 2048;

function segmentText({ base, times, changes }: Span): string {
  return `[${stringifyJson(base ?? null)},[${times.join(',')}],[${changes.join(',')}]]`;
}

function parseSegment<Value, Change>(text: string): Segment<Value, Change> {
  return parseJson(text) as unknown as Segment<Value, Change>;
}

export function spanSegment<Value, Change>(span: Span): Segment<Value, Change> {
  return parseSegment(segmentText(span));
}

/** The stored form: a byte that names the encoding, then the segment's JSON. */
export function encodeSegment(span: Span): Uint8Array {
  const json = Buffer.from(segmentText(span));
  const deflates = json.length >= DEFLATE_FROM_BYTES;
  const content = deflates ? deflateRawSync(json, { level: 1 }) : json;
  const body = new Uint8Array(1 + content.length);
  body[0] = deflates ? DEFLATED : PLAIN;
  body.set(content, 1);
  return body;
}

export function decodeSegment<Value, Change>(body: Uint8Array): Segment<Value, Change> {
  const content = Buffer.from(body.buffer, body.byteOffset + 1, body.length - 1);
  return parseSegment((body[0] === DEFLATED ? inflateRawSync(content) : content).toString());
}

export function replaySegment<Value, Change>(
  collection: Collection<Value, Change>,
  key: string,
  [base, times, changes]: Segment<Value, Change>,
): Committed<Value, Change>[] {
  let value: Value | undefined = base ?? undefined;
  return changes.map((change, index) => {
    const before = value;
    value = collection.apply(before, change);
    return { key, at: times[index] ?? 0, change, before, after: value };
  });
}
