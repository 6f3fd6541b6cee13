import type { CommandDeclaration, Declaration, PropertyDeclaration, ValueType } from '../model.ts';
import { isObject, type Json, type JsonObject } from '../values.ts';
import { encodeCbor } from './cbor.ts';

export const MAX_DECLARATION_BYTES = 512;

type Check = (value: Json | undefined) => boolean;

const isText: Check = (value) => typeof value === 'string';
const isNumber: Check = (value) => typeof value === 'number';
const isType = (value: Json | undefined): value is ValueType =>
  value === 'number' || value === 'boolean' || value === 'string';

const PROPERTY_FIELDS: Record<keyof PropertyDeclaration, Check> = {
  feature: isText,
  property: isText,
  type: isType,
  label: isText,
  unit: isText,
  min: isNumber,
  max: isNumber,
  writable: (value) => typeof value === 'boolean',
};

const COMMAND_FIELDS: Record<keyof CommandDeclaration, Check> = {
  command: isText,
  label: isText,
  parameters: (value) => isObject(value) && Object.values(value).every(isType),
  shows: isText,
};

/** Keeps the fields that this release knows and that have the right type. Undefined if too little is left. */
export function readDeclaration(item: unknown): Declaration | undefined {
  if (!isObject(item)) return undefined;
  const known: JsonObject = {};
  for (const [name, fits] of Object.entries('command' in item ? COMMAND_FIELDS : PROPERTY_FIELDS)) {
    const value = item[name];
    if (value !== undefined && fits(value)) known[name] = value;
  }
  const isNamed = known.command || (known.feature && known.property);
  // Floats may have grown to 64 bits since the device measured the item.
  return isNamed && encodeCbor(known).length <= MAX_DECLARATION_BYTES + 12
    ? (known as Declaration)
    : undefined;
}
