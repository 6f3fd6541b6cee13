import { isUtf8 } from 'node:buffer';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { TextDecoder } from 'node:util';
import { ApiError } from '../errors.ts';
import { quote } from '../json/keys.ts';

export interface DecodedText {
  readonly text: string;
  readonly encoding: string;
}

/** What a file may be in when nobody says: the detector's names, and the decoder's. */
const UNNAMED = new Map([
  ['utf-8', 'utf-8'],
  ['utf-16-le', 'utf-16le'],
  ['utf-16-be', 'utf-16be'],
  ['cp1252', 'windows-1252'],
]);
/** A word of accented letters alone, which is what Cyrillic or Greek turns into as Windows-1252. */
const GARBLED_WORD = /(?<![A-Za-z¡-ÿ])[À-ÿ][¡-ÿ]{2,60}(?![A-Za-z¡-ÿ])/;
const SLICE_BYTES = 256 * 1024;
const REMEDY = 'Save it as "CSV UTF-8", or name its encoding, such as windows-1251 or shift_jis.';

export function invalidCsv(message: string, description?: string): ApiError {
  return new ApiError(400, 'csv.invalid', message, description);
}

function wrongEncoding(message: string): ApiError {
  return new ApiError(400, 'csv.encoding', message, REMEDY);
}

/** The text of a file. `named` is a label of the Encoding Standard, such as `windows-1251`. */
export async function decodeText(bytes: Buffer, named?: string): Promise<DecodedText> {
  const decoder = decoderFor(named ?? (await detectEncoding(bytes)));
  const { encoding } = decoder;
  // No detector tells one 8-bit encoding from another by a few names in a table, so the user has to.
  const isAssumed = named === undefined && encoding === 'windows-1252';
  let text = '';
  for (let start = 0; start <= bytes.length; start += SLICE_BYTES) {
    const part = decodeSlice(decoder, bytes, start);
    if (part.includes('\0')) throw wrongEncoding('The file holds a zero byte, so it is damaged or not text.');
    const garbled = isAssumed && GARBLED_WORD.exec(part);
    if (garbled)
      throw wrongEncoding(`The file is not UTF-8, and as ${encoding} it reads ${quote(garbled[0])}.`);
    text += part;
    await nextTurn();
  }
  return { text, encoding };
}

function decodeSlice(decoder: TextDecoder, bytes: Buffer, start: number): string {
  const end = start + SLICE_BYTES;
  try {
    // Decoding as a stream also avoids a shortcut in Node that reads Windows-1252 as Latin-1.
    return (
      decoder.decode(bytes.subarray(start, end), { stream: true }) +
      (end > bytes.length ? decoder.decode() : '')
    );
  } catch {
    throw wrongEncoding(`Part of the file is not ${decoder.encoding}.`);
  }
}

function decoderFor(label: string): TextDecoder {
  try {
    return new TextDecoder(label, { fatal: true });
  } catch {
    throw wrongEncoding(`There is no encoding called ${quote(label)}.`);
  }
}

async function detectEncoding(bytes: Buffer): Promise<string> {
  // The detector takes 100 ms to load, and sees only the start of a file.
  if (isUtf8(bytes) && !bytes.includes(0)) return 'utf-8';
  const { chardet } = await import('jschardet');
  const found = chardet.detect(bytes, { includeEncodings: [...UNNAMED.keys()], compatNames: false });
  const encoding = UNNAMED.get(found.encoding ?? '');
  if (encoding) return encoding;
  throw wrongEncoding('The file is not text. It may be a workbook or an archive, or hold a zero byte.');
}
