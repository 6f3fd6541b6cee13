import { isUtf8 } from 'node:buffer';
import { ApiError } from '../errors.ts';

export interface DecodedText {
  readonly text: string;
  readonly encoding: 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';
}

const WORKBOOK_SIGNATURES = ['504b0304', 'd0cf11e0'];

export function invalidCsv(message: string, description?: string): ApiError {
  return new ApiError(400, 'csv.invalid', message, description);
}

/** Finds the encoding of a text file as editors and spreadsheets save it, and drops any byte-order mark. */
export function decodeText(bytes: Buffer): DecodedText {
  const remedy = 'Save it as "CSV UTF-8" and try again.';
  if (WORKBOOK_SIGNATURES.includes(bytes.toString('hex', 0, 4))) {
    throw invalidCsv('This is a workbook or an archive, not a CSV file.', remedy);
  }
  const encoding = encodingOf(bytes);
  // Decoding as a stream avoids a shortcut in Node that reads Windows-1252 as Latin-1.
  const decoder = new TextDecoder(encoding, { fatal: true });
  let text: string;
  try {
    text = decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    throw invalidCsv(`The file looks like ${encoding.toUpperCase()}, but part of it is not.`, remedy);
  }
  if (text.includes('\0'))
    throw invalidCsv('The file holds a zero byte, so it is damaged or not text.', remedy);
  return { text, encoding };
}

function encodingOf(bytes: Buffer): DecodedText['encoding'] {
  const start = bytes.toString('hex', 0, 3);
  if (start.startsWith('fffe')) return 'utf-16le';
  if (start.startsWith('feff')) return 'utf-16be';
  // With no mark, UTF-16 shows in the zero byte beside each ASCII character.
  const head = bytes.subarray(0, 1024);
  const zeros = head.filter((byte) => byte === 0).length;
  if (zeros > head.length / 8) return head.indexOf(0) % 2 === 1 ? 'utf-16le' : 'utf-16be';
  return start === 'efbbbf' || isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}
