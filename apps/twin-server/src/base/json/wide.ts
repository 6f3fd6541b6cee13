import { type Json, type JsonObject, own, setOwn } from './json.ts';

/** From about here V8 keeps an object as a hash table, and a copy costs half a microsecond a key. */
const WIDE_KEYS = 100;

/** A key's new value, or undefined where it is removed. */
export type Changes = Map<string, Json | undefined>;

/** How a wide object is made up. */
interface Layers {
  readonly base: JsonObject;
  readonly baseKeys: number;
  readonly changes: Changes;
}

const layers = new WeakMap<JsonObject, Layers>();

function layersOf(object: JsonObject): Layers | undefined {
  const known = layers.get(object);
  if (known !== undefined) return known;
  const baseKeys = Object.keys(object).length;
  if (baseKeys < WIDE_KEYS) return undefined;
  const made = { base: object, baseKeys, changes: new Map() };
  layers.set(object, made);
  return made;
}

export function isWide(object: JsonObject): boolean {
  return layersOf(object) !== undefined;
}

/**
 * `object` with some keys changed, at a cost that follows the changes. The result reads like any
 * object, but is a view of the last full copy and the changes since. A new copy is made when those
 * pass the square root of its size, which keeps the sum of both kinds of copying lowest.
 */
export function withChanges(object: JsonObject, latest: Changes): JsonObject {
  const { base, baseKeys, changes: earlier } = layersOf(object) ?? { base: object, baseKeys: 0, changes: [] };
  const changes: Changes = new Map(earlier);
  for (const [key, value] of latest) {
    if (value === undefined && !Object.hasOwn(base, key)) changes.delete(key);
    else changes.set(key, value);
  }
  if (changes.size > Math.sqrt(baseKeys)) return copyOf(base, changes);
  const view = viewOf(base, changes);
  layers.set(view, { base, baseKeys, changes });
  return view;
}

function copyOf(base: JsonObject, changes: Changes): JsonObject {
  const copy = { ...base };
  for (const [key, value] of changes) {
    if (value === undefined) delete copy[key];
    else setOwn(copy, key, value);
  }
  return copy;
}

function viewOf(base: JsonObject, changes: Changes): JsonObject {
  const valueAt = (key: string | symbol): Json | undefined => {
    if (typeof key === 'symbol') return undefined;
    return changes.has(key) ? changes.get(key) : own(base, key);
  };
  return new Proxy<JsonObject>(
    {},
    {
      get: (empty, key) => {
        const value = valueAt(key);
        return value === undefined ? Reflect.get(empty, key) : value;
      },
      has: (empty, key) => valueAt(key) !== undefined || key in empty,
      ownKeys: () => [
        ...Object.keys(base).filter((key) => !changes.has(key) || changes.get(key) !== undefined),
        ...[...changes.keys()].filter((key) => !Object.hasOwn(base, key)),
      ],
      getOwnPropertyDescriptor: (_empty, key) => {
        const value = valueAt(key);
        return value === undefined ? undefined : { value, enumerable: true, configurable: true };
      },
    },
  );
}
