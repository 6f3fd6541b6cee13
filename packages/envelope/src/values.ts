/** JSON in which an integer that a double cannot hold is a bigint. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/** Writes a key that a user chose; plain assignment to `__proto__` would change the prototype. */
export function setOwn<Value>(object: Record<string, Value>, key: string, value: Value): void {
  if (key === '__proto__') {
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    object[key] = value;
  }
}

/** Refusals for every desired property, all for one reason. */
export function refuseAll(properties: JsonObject, reason: string): JsonObject {
  const refusals: JsonObject = {};
  for (const [feature, values] of Object.entries(properties)) {
    setOwn(refusals, feature, Object.fromEntries(Object.keys(values ?? {}).map((name) => [name, reason])));
  }
  return refusals;
}
