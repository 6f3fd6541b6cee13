import { ApiError } from '../../base/errors.ts';
import { isObject, type Json, type JsonObject, own, setOwn } from '../../base/json/json.ts';
import { checkJson, MAX_DEPTH } from '../../base/json/keys.ts';
import { forEachLeaf, getAt, nest, type Path, parsePointer, removeAt } from '../../base/json/pointer.ts';
import { stringifyJson } from '../../base/json/text.ts';
import type { Headers } from '../entities/command.ts';
import { invalidHeader, jsonHeader } from '../entities/headers.ts';
import { checkBytes } from '../entities/limits.ts';
import type { Scope } from '../policies/scope.ts';
import { expandMetadataKey } from './metadata-keys.ts';
import type { Amendment } from './record.ts';

const [GET, PUT, DELETE] = ['get-metadata', 'put-metadata', 'delete-metadata'];
const MAX_KEYS = 100;
const MAX_EXPANDED_KEYS = 20_000;

export function checkMetadataHeaders(headers: Headers): void {
  if ([GET, PUT, DELETE].filter((name) => headers[name] !== undefined).length <= 1) return;
  throw new ApiError(
    400,
    'things:metadata.headersconflict',
    `A request takes only one of ${GET}, ${PUT} and ${DELETE}.`,
  );
}

/** The `ditto-metadata` header that answers `get-metadata`. Pass only what the caller may read. */
export function answerMetadata(keys: string, base: Path, thing: Json, metadata: Json | undefined): string {
  const found: JsonObject = {};
  for (const path of listedPaths(GET, keys, base, thing)) {
    const value = getAt(metadata, path);
    if (value !== undefined) place(found, path, structuredClone(value));
  }
  const answer = getAt(found, base);
  // A header cannot carry more than Latin-1.
  return stringifyJson(isObject(answer) ? answer : {}).replace(
    /[\u007f-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A thing's metadata after an edit and the headers that came with it. */
export function metadataAfter(
  current: JsonObject | null,
  thing: JsonObject,
  edit: Amendment,
  headers: Headers,
  writable: Scope,
): JsonObject | null {
  const base = edit.path;
  let metadata = current;
  const toDelete = headers[DELETE];
  if (headers[PUT] !== undefined && edit.op !== 'delete') {
    metadata = structuredClone(metadata ?? {});
    putAll(metadata, headers, base, nest(base, edit.value), writable);
  } else if (toDelete !== undefined && metadata !== null && isObject(getAt(metadata, base))) {
    metadata = deleteAll(
      structuredClone(metadata),
      allowed(listedPaths(DELETE, toDelete, base, thing), writable),
      base,
    );
  }
  return metadata && followEdit(metadata, edit);
}

/** Metadata goes with the value that it describes. Of a patch, Ditto looks at the first level only. */
function followEdit(metadata: JsonObject, edit: Amendment): JsonObject {
  const { path } = edit;
  if (edit.op === 'delete' || (edit.op === 'merge' && edit.value === null)) return removeAt(metadata, path);
  if (!isObject(edit.value)) return metadata;
  const entries = Object.entries(edit.value);
  if (edit.op === 'merge') {
    const described = getAt(metadata, path);
    const removed = entries.filter(([key, value]) => value === null && getAt(described, [key]) !== undefined);
    return removed.length === 0
      ? metadata
      : deleteKeys(
          structuredClone(metadata),
          removed.map(([key]) => [...path, key]),
        );
  }
  return entries.length === 0 && path.length > 0 ? place(structuredClone(metadata), path, {}) : metadata;
}

function putAll(metadata: JsonObject, headers: Headers, base: Path, written: Json, writable: Scope): void {
  const items = jsonHeader(headers, PUT);
  const malformed = invalidHeader(PUT, `an array of at most ${MAX_KEYS} objects with a key and a value`);
  if (!Array.isArray(items) || items.length > MAX_KEYS) throw malformed;
  const entries = items.map((item) => {
    const key = isObject(item) && typeof item.key === 'string' ? parsePointer(item.key) : [];
    if (!isObject(item) || key.length === 0 || key.length > MAX_DEPTH || item.value === undefined)
      throw malformed;
    return { key, value: item.value };
  });
  // A key that names a place wins over one for all leaves.
  entries.sort((a, b) => Number(b.key[0] === '*') - Number(a.key[0] === '*'));
  let bytes = 0;
  for (const { key, value } of entries) {
    const paths = allowed(expandMetadataKey(PUT, key, base, written), writable);
    bytes += paths.length * (stringifyJson(value).length + key.join().length);
    checkBytes('thing', bytes);
    for (const path of paths) place(metadata, path, structuredClone(value));
  }
  checkJson(metadata, 0, true);
}

/** Metadata takes the same rights as the part that it describes. */
function allowed(paths: Path[], writable: Scope): Path[] {
  if (paths.every((path) => writable.at(path).all)) return paths;
  throw new ApiError(
    403,
    'things:thing.notmodifiable',
    'The metadata describes a part that you may not change.',
  );
}

function listedPaths(header: string, list: string, base: Path, thing: Json): Path[] {
  if (list.trim() === '*') return [base];
  const keys = list.split(',').map((key) => parsePointer(key.trim()));
  const paths: Path[] = [];
  for (const key of keys.filter(({ length }) => length > 0)) {
    paths.push(...expandMetadataKey(header, key, base, thing));
    if (keys.length > MAX_KEYS || key.length > MAX_DEPTH || paths.length > MAX_EXPANDED_KEYS) {
      throw invalidHeader(
        header,
        `at most ${MAX_KEYS} keys, which stand for at most ${MAX_EXPANDED_KEYS} places`,
      );
    }
  }
  return paths;
}

/** Removes the paths, and then every object below `base` that is left empty. */
function deleteAll(metadata: JsonObject, paths: Path[], base: Path): JsonObject {
  const rest: JsonObject = {};
  const left = paths.some((path) => path.length === base.length)
    ? {}
    : getAt(deleteKeys(metadata, paths), base);
  forEachLeaf(left ?? {}, (path, leaf) => isObject(leaf) || place(rest, path, leaf));
  return base.length === 0 ? rest : place(metadata, base, rest);
}

// These two change a private copy in place: a wildcard can stand for thousands of paths.

function deleteKeys(copy: JsonObject, paths: Path[]): JsonObject {
  for (const path of paths) {
    const parent = getAt(copy, path.slice(0, -1));
    if (isObject(parent)) delete parent[path.at(-1) ?? ''];
  }
  return copy;
}

function place(copy: JsonObject, path: Path, value: Json): JsonObject {
  if (path.length === 0 && isObject(value))
    for (const [key, child] of Object.entries(value)) setOwn(copy, key, child);
  let parent = copy;
  for (const [depth, key] of path.entries()) {
    const existing = own(parent, key);
    const child = isObject(existing) ? existing : {};
    setOwn(parent, key, depth === path.length - 1 ? value : child);
    parent = child;
  }
  return copy;
}
