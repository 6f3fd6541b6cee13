import { hash } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { isObject, type Json } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import type { DittoCommand } from './command.ts';
import { invalidHeader } from './headers.ts';

export type Family = 'things' | 'policies' | 'connectivity';

const ENTITY_TAG = /^(?:\*|(?:W\/)?"[^"*]*")$/;

export function revisionTag(revision: number): string {
  return `"rev:${revision}"`;
}

/** Tags a part by what `readable` shows of it, since a hash of the rest would let that be guessed. */
export function contentTag(
  value: Json | undefined,
  readable: { view(value: Json): Json | undefined },
  revision: number,
): string | undefined {
  if (value === undefined) return undefined;
  const visible = readable.view(value);
  const text = visible === undefined ? `hidden at ${revision}` : stringifyJson(withSortedKeys(visible));
  return `"hash:${hash('sha256', text).slice(0, 16)}"`;
}

function withSortedKeys(value: Json): Json {
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, child]) => [key, withSortedKeys(child)]));
}

function listsTag(header: string, name: string, current: string | undefined): boolean {
  const tags = header.split(',').map((tag) => tag.trim());
  if (!tags.every((tag) => ENTITY_TAG.test(tag)))
    throw invalidHeader(name, '* or a list of quoted entity tags');
  return current !== undefined && (tags.includes('*') || tags.includes(current));
}

export function hasPreconditions({ headers }: DittoCommand): boolean {
  return headers['if-match'] !== undefined || headers['if-none-match'] !== undefined;
}

/** Checks `If-Match` and `If-None-Match`. Returns false for a read whose answer the caller has already. */
export function checkPreconditions(
  family: Family,
  command: Pick<DittoCommand, 'method' | 'headers'>,
  current: string | undefined,
): boolean {
  const { 'if-match': ifMatch, 'if-none-match': ifNoneMatch } = command.headers;
  const mismatch = ifMatch !== undefined && !listsTag(ifMatch, 'if-match', current);
  const match = ifNoneMatch !== undefined && listsTag(ifNoneMatch, 'if-none-match', current);
  if (!mismatch && !match) return true;
  if (!mismatch && command.method === 'GET') return false;
  const error = new ApiError(
    412,
    `${family}:precondition.failed`,
    `The header ${mismatch ? 'if-match' : 'if-none-match'} does not hold: the entity tag is ${current ?? 'absent'}.`,
  );
  throw current === undefined ? error : error.withHeader('etag', current);
}

export function skippedAsEqual(family: Family): ApiError {
  return new ApiError(
    412,
    `${family}:precondition.failed`,
    'The value is the same already, and if-equal says to skip it.',
  );
}
