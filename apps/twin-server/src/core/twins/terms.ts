import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import type { Index } from '../../storage/contract/collection.ts';

// The terms are a stored format: a change to them needs a new name for the index.

const MAX_TERMS = 48;
/** Stands for all the terms of a thing that has too many. */
export const ANY_VALUE = '*';

export function policyTerm(policyId: string): string {
  return `policy ${policyId}`;
}

/** Keys of digits are left out, since in a filter they may also be positions in an array. */
function nameOf(path: readonly string[]): string {
  return path.filter((key) => !/^\d+$/.test(key)).join('/');
}

/** Hex digits that sort as the numbers do. */
function sortable(number: number): string {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(Math.abs(number));
  return number < 0 ? `-${Buffer.from(bytes.map((byte) => ~byte)).toString('hex')}` : bytes.toString('hex');
}

/** The term of a value at a path below `attributes`. That of a text starts with those of its beginnings. */
export function valueTerm(path: readonly string[], value: string | number | bigint | boolean): string {
  if (typeof value === 'string') return `/${nameOf(path)}"${value}`;
  return `/${nameOf(path)}${typeof value === 'boolean' ? `=${value}` : `#${sortable(Number(value))}`}`;
}

/** False once there are too many. */
function addTerms(terms: string[], path: readonly string[], value: Json): boolean {
  if (Array.isArray(value)) return value.every((item) => addTerms(terms, path, item));
  if (isObject(value))
    return Object.keys(value).every((key) => addTerms(terms, [...path, key], value[key] ?? null));
  return value === null || terms.push(valueTerm(path, value)) <= MAX_TERMS;
}

/** Things by the values of their attributes, and by their policy unless it has their own id. */
export const thingTerms: Index<{ readonly thing: (JsonObject & { policyId: string }) | null }> = {
  name: 'search',
  terms({ thing }, thingId) {
    if (thing === null) return [];
    const terms: string[] = [];
    const values = addTerms(terms, [], thing.attributes ?? null) ? terms : [ANY_VALUE];
    return thing.policyId === thingId ? values : [...values, policyTerm(thing.policyId)];
  },
};
