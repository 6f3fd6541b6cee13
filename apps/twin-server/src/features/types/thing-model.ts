import { ApiError } from '../../base/errors.ts';
import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import type { TypeCommand, TypeProperty } from '../../core/types/schemas.ts';

/** A Thing Model has no features. An object's members go under its name, and plain values under this one. */
const PLAIN_FEATURE = 'state';
const MAX_DEPTH = 8;
const VALUE_TYPES = new Map<Json | undefined, TypeProperty['type']>([
  ['number', 'number'],
  ['integer', 'number'],
  ['boolean', 'boolean'],
  ['string', 'string'],
]);

export interface ImportedModel {
  readonly name: string | undefined;
  readonly properties: TypeProperty[];
  readonly commands: TypeCommand[];
  readonly leftOut: string[];
}

const textOf = (value: Json | undefined): string | undefined =>
  (typeof value === 'string' && value) || undefined;
const numberOf = (value: Json | undefined): number | undefined =>
  typeof value === 'number' ? value : undefined;
const membersOf = (value: Json | undefined): [string, JsonObject][] =>
  Object.entries(isObject(value) ? value : {}).flatMap(([key, item]) =>
    isObject(item) ? [[key, item]] : [],
  );

/** Reads a W3C Web of Things model or description. It fetches nothing that the model links to. */
export function readThingModel(model: JsonObject): ImportedModel {
  if (!isObject(model.properties) && !isObject(model.actions)) {
    const advice = 'If it only links to other models, import those instead.';
    throw new ApiError(
      400,
      'types:model.invalid',
      'This is no Thing Model with properties or actions.',
      advice,
    );
  }
  const found: ImportedModel = { name: textOf(model.title), properties: [], commands: [], leftOut: [] };
  for (const [key, schema] of membersOf(model.properties))
    addProperty(found, schema.type === 'object' ? [key] : [PLAIN_FEATURE, key], schema, false);
  for (const [command, action] of membersOf(model.actions)) addCommand(found, command, action);
  for (const [event] of membersOf(model.events))
    found.leftOut.push(`The event ${event}: a type has no events.`);
  for (const link of Array.isArray(model.links) ? model.links : [])
    if (isObject(link) && textOf(link.rel)?.startsWith('tm:'))
      found.leftOut.push(`The linked model ${textOf(link.href)}: links are not followed.`);
  return found;
}

function addProperty(
  found: ImportedModel,
  path: string[],
  schema: JsonObject,
  isWithinReadOnly: boolean,
): void {
  const [feature = '', ...rest] = path;
  const isReadOnly = isWithinReadOnly || schema.readOnly === true;
  const type = VALUE_TYPES.get(schema.type);
  if (schema.type === 'object' && isObject(schema.properties) && path.length <= MAX_DEPTH) {
    for (const [key, member] of membersOf(schema.properties))
      addProperty(found, [...path, key], member, isReadOnly);
  } else if (type === undefined || path.some((key) => key.includes('/'))) {
    found.leftOut.push(
      `The property ${path.join('/')}: only numbers, booleans and text under plain names are taken.`,
    );
  } else {
    const given = isReadOnly ? undefined : schema.default;
    found.properties.push({
      feature,
      property: rest.join('/'),
      type,
      label: textOf(schema.title),
      unit: textOf(schema.unit),
      min: numberOf(schema.minimum),
      max: numberOf(schema.maximum),
      writable: !isReadOnly,
      default: typeof given === 'boolean' ? given : (numberOf(given) ?? textOf(given)),
      precision: schema.type === 'integer' ? 0 : decimalsOf(numberOf(schema.multipleOf)),
      words: wordsOf(schema.oneOf),
    });
  }
}

function addCommand(found: ImportedModel, command: string, { title, input }: JsonObject): void {
  const members = isObject(input) ? membersOf(input.properties) : [];
  const parameters = members.flatMap(([name, { type }]) => {
    const known = VALUE_TYPES.get(type);
    return known ? [[name, known] as const] : [];
  });
  if (isObject(input) && (input.type !== 'object' || parameters.length < members.length))
    found.leftOut.push(`Some input of the action ${command}: only an object of plain values is taken.`);
  found.commands.push({ command, label: textOf(title), parameters: Object.fromEntries(parameters) });
}

function decimalsOf(step: number | undefined): number | undefined {
  return step ? step.toFixed(9).replace(/0+$/, '').split('.')[1]?.length : undefined;
}

/** From `oneOf: [{const: true, title: "Open"}, …]`. */
function wordsOf(choices: Json | undefined): Record<string, string> | undefined {
  const words = (Array.isArray(choices) ? choices : []).flatMap((choice) =>
    isObject(choice) && 'const' in choice && textOf(choice.title)
      ? [[String(choice.const), String(choice.title)]]
      : [],
  );
  return words.length > 0 ? Object.fromEntries(words) : undefined;
}
