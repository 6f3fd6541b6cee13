import { Pool } from '../pool.ts';
import { parseJson, stringifyJson } from './text.ts';

const PACKED_FROM_CHARACTERS = 256;

const texts = new Pool<{ readonly text: string }>();

/**
 * An equal record whose large `fields` are kept as JSON text, shared with all records of the same value,
 * and parsed when they are read. As objects, a few kilobytes of JSON can take ten times as much.
 */
export function packed<Value extends object>(record: Value, fields: readonly (keyof Value)[]): Value {
  let result = record;
  for (const field of fields) {
    const value = record[field];
    const text = value === undefined ? '' : stringifyJson(value);
    if (text.length < PACKED_FROM_CHARACTERS) continue;
    if (result === record) result = { ...record };
    const shared = texts.share(text, () => ({ text }));
    Object.defineProperty(result, field, { enumerable: true, get: parserOf(shared) });
  }
  return result;
}

/** A function of its own, so that the getter keeps nothing else alive. */
function parserOf(shared: { readonly text: string }): () => unknown {
  return () => parseJson(shared.text);
}
