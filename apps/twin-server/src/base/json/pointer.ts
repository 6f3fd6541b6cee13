import { ApiError } from '../errors.ts';
import { isObject, type Json, type JsonObject, own, setOwn } from './json.ts';
import { isWide, withChanges } from './wide.ts';

/** The keys from a root to a value. As in Ditto, a path never leads into an array. */
export type Path = readonly string[];

/** Reads Ditto's JSON pointers, in which outer slashes are optional and `~0` is the only escape. */
export function parsePointer(pointer: string): string[] {
  if (pointer.includes('//')) {
    throw new ApiError(400, 'json.pointer.invalid', 'A JSON pointer cannot hold two slashes in a row.');
  }
  return splitPath(pointer).map((key) => key.replaceAll('~0', '~'));
}

export function splitPath(text: string): string[] {
  return text.split('/').filter((key) => key !== '');
}

export function formatPointer(path: Path): string {
  return `/${path.join('/')}`;
}

export function getAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const key of path) {
    if (!isObject(value)) return undefined;
    value = own(value, key);
  }
  return value;
}

/** A copy of `root` with `value` at `path`. Anything on the way that is not an object becomes one. */
export function setAt(root: Json | undefined, path: Path, value: Json, depth = 0): Json {
  const key = path[depth];
  if (key === undefined) return value;
  if (isObject(root) && isWide(root))
    return withChanges(root, new Map([[key, setAt(own(root, key), path, value, depth + 1)]]));
  const copy: JsonObject = isObject(root) ? { ...root } : {};
  setOwn(copy, key, setAt(own(copy, key), path, value, depth + 1));
  return copy;
}

/** A copy of `root` without the value at `path`, or `root` itself if it has none. */
export function removeAt(root: JsonObject, path: Path, depth = 0): JsonObject {
  const key = path[depth];
  const child = key === undefined ? undefined : own(root, key);
  if (key === undefined || child === undefined) return root;
  const copy = { ...root };
  if (depth === path.length - 1) {
    delete copy[key];
    return copy;
  }
  const rest = isObject(child) ? removeAt(child, path, depth + 1) : child;
  if (rest === child) return root;
  setOwn(copy, key, rest);
  return copy;
}

/** `value` inside the objects that lead to it: `{a: {b: value}}` for the path a, b. */
export function nest(path: Path, value: Json): Json {
  return path.reduceRight((inner, key) => {
    const outer: JsonObject = {};
    setOwn(outer, key, inner);
    return outer;
  }, value);
}

/** Calls `visit` for each scalar, array and empty object in `value`. */
export function forEachLeaf(value: Json, visit: (path: Path, leaf: Json) => void, path: Path = []): void {
  const entries = isObject(value) ? Object.entries(value) : [];
  if (entries.length === 0) visit(path, value);
  for (const [key, child] of entries) forEachLeaf(child, visit, [...path, key]);
}
