import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { Budget } from '../../base/rql/budget.ts';
import { atPath, isNumeric, order } from '../../base/rql/values.ts';
import type { SortField } from './options.ts';

/** Longer texts sort by their beginning, which keeps cursors short. */
const MAX_KEY_LENGTH = 512;
const EMPTY_ARRAY: Json = [];

/** A thing's place in an order: one small value for each sort field. */
export type Position = readonly Json[];

/** The order of Ditto's search, which is MongoDB's. */
export class Order {
  readonly #signs: number[];
  readonly #readers: ((thing: JsonObject) => Json)[];

  constructor(fields: readonly SortField[]) {
    this.#signs = fields.map(({ descending }) => (descending ? -1 : 1));
    this.#readers = fields.map(keyReader);
  }

  positionOf(thing: JsonObject): Position {
    return this.#readers.map((read) => read(thing));
  }

  compare(left: Position, right: Position): number {
    for (let index = 0; index < left.length; index++) {
      const result = compareKeys(left[index] ?? null, right[index] ?? null);
      if (result !== 0) return result * (this.#signs[index] ?? 1);
    }
    return 0;
  }
}

/** Of several values, as in an array, the one that comes first stands for the thing. */
function keyReader({ path, descending }: SortField): (thing: JsonObject) => Json {
  if (path[0] === 'thingId') return (thing) => thing.thingId ?? null;
  const budget = new Budget();
  const sign = descending ? -1 : 1;
  let first: Json | undefined;
  const consider = (key: Json): void => {
    if (first === undefined || sign * compareKeys(key, first) < 0) first = key;
  };
  const visitAll = atPath(
    path,
    (value = null) => {
      if (!Array.isArray(value)) consider(keyOf(value));
      else if (value.length === 0) consider(EMPTY_ARRAY);
      else for (const item of value) consider(keyOf(item));
      return false;
    },
    true,
  );
  return (thing) => {
    first = undefined;
    budget.refill();
    visitAll(thing, budget);
    return first ?? null;
  };
}

function keyOf(value: Json): Json {
  if (typeof value === 'string') return value.slice(0, MAX_KEY_LENGTH);
  if (value === null || typeof value !== 'object') return value;
  return { text: stringifyJson(value).slice(0, MAX_KEY_LENGTH) };
}

function rankOf(key: Json): number {
  if (Array.isArray(key)) return 0;
  if (key === null) return 1;
  if (isNumeric(key)) return 2;
  if (typeof key === 'string') return 3;
  return typeof key === 'object' ? 4 : 5;
}

function compareKeys(left: Json, right: Json): number {
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  const byType = rankOf(left) - rankOf(right);
  if (byType !== 0) return byType;
  if (typeof left !== 'object' && typeof right !== 'object') return order(left, right);
  return isObject(left) && isObject(right) ? compareKeys(left.text ?? null, right.text ?? null) : 0;
}
