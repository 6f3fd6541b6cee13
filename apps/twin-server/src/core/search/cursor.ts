import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { parseJsonBody } from '../../base/http/body.ts';
import { isObject, type Json } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { formatSort, invalidOption, parseOptions, type SortField } from './options.ts';
import type { Position } from './order.ts';

const VERSION = 1;
const MAX_DECODED_BYTES = 512 * 1024;

/**
 * A search and the place it has reached. It needs no seal: it holds only what its reader has asked
 * and seen, and a forged one is just another search.
 */
export interface Cursor {
  readonly filter: string | undefined;
  readonly namespaces: readonly string[] | undefined;
  readonly sort: readonly SortField[];
  readonly after: Position;
}

export function encodeCursor({ filter, namespaces, sort, after }: Cursor): string {
  const json = stringifyJson({ version: VERSION, filter, namespaces, sort: formatSort(sort), after });
  return deflateRawSync(json).toString('base64url');
}

export function decodeCursor(text: string): Cursor {
  try {
    const bytes = inflateRawSync(Buffer.from(text, 'base64url'), { maxOutputLength: MAX_DECODED_BYTES });
    const cursor = fromJson(parseJsonBody(bytes));
    if (cursor !== undefined) return cursor;
  } catch {
    // Every kind of damage gets the same error: start the search again.
  }
  throw invalidOption('The cursor is not one that a search gave out. Start again without it.');
}

function fromJson(json: Json): Cursor | undefined {
  if (!isObject(json) || json.version !== VERSION || typeof json.sort !== 'string') return undefined;
  const { filter, namespaces, after } = json;
  const { sort } = parseOptions(json.sort);
  if (sort === undefined || !Array.isArray(after) || after.length !== sort.length) return undefined;
  return {
    filter: typeof filter === 'string' ? filter : undefined,
    namespaces: Array.isArray(namespaces) ? namespaces.filter((name) => typeof name === 'string') : undefined,
    sort,
    after,
  };
}
