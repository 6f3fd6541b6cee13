import {
  brotliCompressSync,
  brotliDecompressSync,
  constants,
  createInflateRaw,
  deflateRawSync,
  inflateRawSync,
} from 'node:zlib';
import { parseJson } from '../../base/json/text.ts';
import type { Segment } from '../contract/store.ts';

// A row of `trails` is a byte that names its encoding, then lines of text. A line is a segment's JSON,
// or the position at which the segments below it were filed, if that is not the row's own.
/** The first release wrote these two, with one segment a row. */
const PLAIN = 0;
const DEFLATED = 1;
/** Deflated with `DICTIONARY`. */
const PRIMED = 2;
/** Several rows in one, under Brotli, whose window reaches back to the previous copy of a large record. */
const BUNDLED = 3;

/** What most segments say. A stored format: changing a character makes old rows unreadable. */
const DICTIONARY = Buffer.from(
  '[[null,{"op":"set","at":,"policy":{"policyId":"","imports":{},"entries":{"DEFAULT":{"subjects":{"local:admin":' +
    '{"type":"generated"}},"resources":{"thing:/":{"grant":["READ","WRITE"],"revoke":[]},"policy:/":"message:/":' +
    '"importable":"implicit"},"operators":"role:admin":{"type":"role"},"role:operator":"viewers":"role:viewer":' +
    '"device":{"subjects":{"device:{"op":"create","op":"put","op":"merge","path":["features","value":' +
    '"cause":{"subject":"local:"desiredProperties":{"location":{"latitude":"longitude":"battery":true,false,' +
    '[{"thing":{"thingId":"","policyId":"","attributes":{"name":"},"features":{"climate":{"properties":{' +
    '"temperature":,"humidity":}}}},"revision":,"created":1,"modified":1,"metadata":null,"ledger":[{"boot":"' +
    '"lastSeen":1},[1{"op":"seen","at":1}}},{"op":"reading","at":1,"takenAt":1,"cursor":{"boot":"","next":},"patch":{"',
);

/** Most of the cost of a short text is setting up zlib, which smaller tables reduce. */
const SHORT_BYTES = 2048;
const FOR_SHORT = { dictionary: DICTIONARY, level: 6, windowBits: 12, memLevel: 4, chunkSize: SHORT_BYTES };
const FOR_LONG = { dictionary: DICTIONARY, level: 1 };
const BUNDLE_QUALITY = 4;
const UNPACKED_AT_ONCE_BYTES = 16 * 1024;
const PIECE_BYTES = 128 * 1024;

/** The JSON of a segment, and the position at which it was filed. */
export interface Filed {
  readonly seq: number;
  readonly text: string;
}

export function parseSegment<Value, Change>(text: string): Segment<Value, Change> {
  return parseJson(text) as unknown as Segment<Value, Change>;
}

function withEncoding(encoding: number, content: Uint8Array): Uint8Array {
  const body = new Uint8Array(1 + content.length);
  body[0] = encoding;
  body.set(content, 1);
  return body;
}

/** The body of a row with segments that are filed together. */
export function pack(texts: readonly string[]): Uint8Array {
  const text = texts.join('\n');
  return withEncoding(PRIMED, deflateRawSync(text, text.length < SHORT_BYTES ? FOR_SHORT : FOR_LONG));
}

/** The body of a row that replaces several, under the position of the last. */
export function bundle(segments: readonly Filed[]): Uint8Array {
  const lines = Buffer.from(segments.map(({ seq, text }) => `${seq}\n${text}`).join('\n'));
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: BUNDLE_QUALITY,
    [constants.BROTLI_PARAM_SIZE_HINT]: lines.length,
  };
  return withEncoding(BUNDLED, brotliCompressSync(lines, { params }));
}

export async function unpack({
  seq: own,
  body,
}: {
  readonly seq: number;
  readonly body: Uint8Array;
}): Promise<Filed[]> {
  const content = Buffer.from(body.buffer, body.byteOffset + 1, body.length - 1);
  const isLong = body[0] === PRIMED && content.length > UNPACKED_AT_ONCE_BYTES;
  const pieces = isLong ? inflateInPieces(content) : [decode(body[0], content).toString().split('\n')];
  const segments: Filed[] = [];
  let seq = own;
  for await (const lines of pieces) {
    for (const line of lines) {
      if (line.startsWith('[')) segments.push({ seq, text: line });
      else seq = Number(line);
    }
  }
  return segments;
}

function decode(encoding: number | undefined, content: Buffer): Buffer {
  if (encoding === PLAIN) return content;
  if (encoding === DEFLATED) return inflateRawSync(content);
  return encoding === PRIMED
    ? inflateRawSync(content, { dictionary: DICTIONARY })
    : brotliDecompressSync(content);
}

/** A busy thing's row can hold 32 MB of text, which at once would hold up every request for a tenth of a second. */
async function* inflateInPieces(content: Buffer): AsyncGenerator<string[]> {
  const pieces = createInflateRaw({ dictionary: DICTIONARY, chunkSize: PIECE_BYTES }).end(content);
  let unfinished = '';
  for await (const piece of pieces.setEncoding('utf8') as AsyncIterable<string>) {
    const [rest, ...begun] = piece.split('\n');
    const lines = [unfinished + rest, ...begun];
    unfinished = lines.pop() ?? '';
    yield lines;
  }
  yield [unfinished];
}
