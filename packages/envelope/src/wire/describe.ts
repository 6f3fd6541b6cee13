import { toHex } from '../bytes.ts';
import { type Json, type JsonObject, setOwn } from '../values.ts';
import { decodeDownlink } from './downlinks.ts';
import { decodeUplink } from './uplinks.ts';

/** A message as plain JSON, for people to read. Group seeds are left out. */
export function describeMessage(
  direction: 'up' | 'down',
  plaintext: Uint8Array,
): { kind: string; fields: JsonObject } {
  try {
    const message = direction === 'up' ? decodeUplink(plaintext) : decodeDownlink(plaintext);
    switch (message?.type) {
      case undefined:
        return { kind: 'unknown', fields: {} };
      case 'reading': {
        const { type, hasFaults: _, ...fields } = message;
        return { kind: type, fields: readableFields(fields) };
      }
      case 'command': {
        const { type, command, ...fields } = message;
        return { kind: type, fields: readableFields({ ...fields, ...command }) };
      }
      case 'groups': {
        const memberships = message.memberships.map((membership) => ({ ...membership, seed: '(hidden)' }));
        return { kind: message.type, fields: readableFields({ version: message.version, memberships }) };
      }
      default: {
        const { type, ...fields } = message;
        return { kind: type, fields: readableFields(fields) };
      }
    }
  } catch {
    return { kind: 'malformed', fields: {} };
  }
}

function readableFields(fields: object): JsonObject {
  const result: JsonObject = {};
  for (const [name, value] of Object.entries(fields))
    if (value !== undefined) setOwn(result, name, readable(value));
  return result;
}

function readable(value: Json | Uint8Array): Json {
  if (value instanceof Uint8Array) return toHex(value);
  if (Array.isArray(value)) return value.map(readable);
  if (typeof value === 'object' && value !== null) return readableFields(value);
  return Number.isNaN(value) ? null : value;
}
