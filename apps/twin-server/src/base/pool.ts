import { hash } from 'node:crypto';
import { stringifyJson } from './json/text.ts';

const MAX_ITEMS = 2048;
const MAX_KEY_LENGTH = 4096;

/**
 * Hands out one object for equal content, for as long as someone holds it. A fleet has a policy and
 * commands for each device, and they are all but the same.
 */
export class Pool<Item extends object> {
  readonly #items = new Map<string, WeakRef<Item>>();

  share(content: string, make: () => Item): Item {
    const key = content.length <= MAX_KEY_LENGTH ? content : hash('sha256', content);
    const known = this.#items.get(key)?.deref();
    if (known !== undefined) return known;
    const item = make();
    if (this.#items.size >= MAX_ITEMS) this.#items.clear();
    this.#items.set(key, new WeakRef(item));
    return item;
  }
}

const parts = new Pool<object>();

/** One object for all equal parts of stored values. It is for parts that a fleet has few kinds of. */
export function shared<Part extends object>(part: Part): Part {
  return parts.share(stringifyJson(part), () => part) as Part;
}

/** Works a result out once for each stored value. Stored values never change. */
export function oncePer<Value extends object, Result>(
  make: (value: Value) => Result,
): (value: Value) => Result {
  const results = new WeakMap<Value, Result>();
  return (value) => {
    let result = results.get(value);
    if (result === undefined) {
      result = make(value);
      results.set(value, result);
    }
    return result;
  };
}

let serials = 0;

/** Stands for a stored value in the content that is given to a pool, however large the value is. */
export const serialOf: (value: object) => number = oncePer(() => ++serials);
