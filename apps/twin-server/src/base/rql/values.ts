import { isObject, type Json, own } from '../json/json.ts';
import type { Budget } from './budget.ts';
import type { Operand, Scalar } from './parse.ts';

/** A question about one value; `undefined` is a missing field. */
export type Test = (value: Json | undefined, budget: Budget) => boolean;
export type Ordering = 'gt' | 'ge' | 'lt' | 'le';

/** Whether the result of a comparison satisfies an operator. NaN, for "not comparable", never does. */
export const SATISFIES: Record<Ordering | 'eq', (order: number) => boolean> = {
  eq: (order) => order === 0,
  gt: (order) => order > 0,
  ge: (order) => order >= 0,
  lt: (order) => order < 0,
  le: (order) => order <= 0,
};

export function isNumeric(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

export function order<Value extends number | bigint | string | boolean>(left: Value, right: Value): number {
  if (left < right) return -1;
  return left > right ? 1 : 0;
}

export function resolve(operand: Operand, now: number): Scalar {
  return typeof operand === 'function' ? operand(now) : operand;
}

export function isEmpty(value: Json | undefined, budget: Budget): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (!isObject(value)) return value === undefined || value === null || value === '';
  const size = Object.keys(value).length;
  budget.spend(4 * size);
  return size === 0;
}

/**
 * Asks `test` about whatever lies at `path`, looking into the objects of each array on the way.
 * With `indexes`, a key such as `0` also picks an element.
 */
export function atPath(path: readonly string[], test: Test, indexes: boolean): Test {
  const positions = path.map((key) => (indexes && /^(?:0|[1-9]\d{0,8})$/.test(key) ? Number(key) : -1));
  // Any other key can be read without asking whether it is the object's own.
  const inherited = path.map((key) => key in Object.prototype);

  function walk(start: Json | undefined, from: number, budget: Budget): boolean {
    budget.spend(1 + path.length - from);
    let value = start;
    for (let depth = from; depth < path.length; depth++) {
      if (typeof value !== 'object' || value === null) return test(undefined, budget);
      if (Array.isArray(value)) return walkItems(value, depth, budget);
      const key = path[depth] ?? '';
      value = inherited[depth] ? own(value, key) : value[key];
    }
    return test(value, budget);
  }

  function walkItems(items: Json[], depth: number, budget: Budget): boolean {
    budget.spend(items.length);
    return items.some(
      (item, index) =>
        (index === positions[depth] && walk(item, depth + 1, budget)) ||
        (isObject(item) && walk(item, depth, budget)),
    );
  }

  return (value, budget) => walk(value, 0, budget);
}
