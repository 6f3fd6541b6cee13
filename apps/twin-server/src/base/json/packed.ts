import { Pool } from '../pool.ts';
import { parseJson, stringifyJson } from './text.ts';

const PACKED_FROM_CHARACTERS = 256;

const texts = new Pool<{ readonly text: string }>();

/**
 * `{ ...record, ...changes }`, but with large `fields` kept as JSON text, shared with all records of the same
 * value, and parsed when they are read. As objects, a few kilobytes of JSON can take ten times as much.
 */
export function packed<Value extends object>(
  record: Value,
  changes: Partial<Value>,
  fields: readonly (keyof Value)[],
): Value {
  // Copying getters instead of values spares parsing what is packed already.
  const properties = {
    ...Object.getOwnPropertyDescriptors(record),
    ...Object.getOwnPropertyDescriptors(changes),
  };
  let isPacked = false;
  for (const field of fields) {
    const { value, get }: PropertyDescriptor = properties[field] ?? {};
    const text = value === undefined ? '' : stringifyJson(value);
    if (text.length >= PACKED_FROM_CHARACTERS) {
      const shared = texts.share(text, () => ({ text }));
      Object.assign(properties, { [field]: { enumerable: true, get: parserOf(shared) } });
    } else if (!get) continue;
    isPacked = true;
  }
  return isPacked ? Object.create(Object.prototype, properties) : { ...record, ...changes };
}

/** A function of its own, so that the getter keeps nothing else alive. */
function parserOf(shared: { readonly text: string }): () => unknown {
  return () => parseJson(shared.text);
}
