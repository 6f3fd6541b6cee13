import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import { invalidJson, quote } from '../../base/json/keys.ts';

export function objectOrNull(what: string, value: Json): JsonObject | null {
  if (value === null || isObject(value)) return value;
  throw invalidJson(`${what} must be a JSON object.`);
}

export function stringField(name: string, value: Json): string {
  if (typeof value === 'string') return value;
  throw invalidJson(`The field ${quote(name)} must be a string.`);
}
