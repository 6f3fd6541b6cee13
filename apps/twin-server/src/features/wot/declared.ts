import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import type { Path } from '../../base/json/pointer.ts';
import type { DeclaredCommand, DeclaredProperty } from '../../core/devices/link-schemas.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import { messagePath } from '../../core/signals/address.ts';
import { propertyPath } from '../../core/twins/property-path.ts';
import { desiredPath, idOf } from '../../core/types/record.ts';
import type { Affordance, Affordances, Property } from './affordances.ts';

/** A device does not declare its replies. This admits any, and yet tells a client that there is one to read. */
const ANY_VALUE = { oneOf: [{}] };

/**
 * What a thing's type and device declare, and the values that it holds besides. The thing's own list
 * has the properties of all its features too, as `feature/property`, so one description is enough.
 */
export function declaredAffordances(visible: VisibleThing, featureId: string | undefined): Affordances {
  const { properties, commands } = visible.description;
  const isHere = (feature: string | undefined): boolean => featureId === undefined || feature === featureId;
  const nameOf = (feature: string, property: string): string =>
    featureId === undefined ? idOf({ feature, property }) : property;
  const byName = new Map<string, Property>();

  if (featureId === undefined) {
    const { attributes } = visible.thing;
    for (const [name, value] of Object.entries(isObject(attributes) ? attributes : {}))
      byName.set(name, heldProperty(name, ['attributes', name], value, true));
  }
  const hasDevice = visible.link !== undefined || visible.device !== undefined;
  visible.forEachValue((feature, property, value) => {
    const name = nameOf(feature, property);
    if (isHere(feature))
      byName.set(name, heldProperty(name, propertyPath({ feature, property }), value, !hasDevice));
  });
  for (const declared of properties) {
    const name = nameOf(declared.feature, declared.property);
    if (isHere(declared.feature)) byName.set(name, declaredProperty(name, declared));
  }

  const title = visible.name ?? visible.thingId;
  return {
    about: { title: featureId === undefined ? title : `${title}: ${featureId}` },
    properties: [...byName.values()],
    actions: commands
      .filter(({ shows }) => isHere(shows?.split('/')[0]))
      .map((command) => actionOf(command, featureId)),
    events: [],
    featureIds: properties.map(({ feature }) => feature),
  };
}

function declaredProperty(name: string, declared: DeclaredProperty): Property {
  const { feature, property, type, label, unit, min, max, writable } = declared;
  return {
    name,
    schema: {
      type,
      ...(label !== undefined && { title: label }),
      ...(unit !== undefined && { unit }),
      ...(min !== undefined && { minimum: min }),
      ...(max !== undefined && { maximum: max }),
    },
    path: propertyPath({ feature, property }),
    writePath: writable ? desiredPath(idOf(declared)) : undefined,
  };
}

function heldProperty(name: string, path: Path, value: Json, isWritable: boolean): Property {
  return { name, schema: schemaOf(value), path, writePath: isWritable ? path : undefined };
}

function schemaOf(value: Json): JsonObject {
  if (value === null) return ANY_VALUE;
  if (Array.isArray(value)) return { type: 'array' };
  return { type: typeof value === 'bigint' ? 'integer' : typeof value };
}

function actionOf(
  { command, label, parameters }: DeclaredCommand,
  featureId: string | undefined,
): Affordance {
  const members = Object.entries(parameters).map(([name, type]) => [name, { type }]);
  return {
    name: command,
    schema: {
      ...(label !== undefined && { title: label }),
      ...(members.length > 0 && { input: { type: 'object', properties: Object.fromEntries(members) } }),
      output: ANY_VALUE,
    },
    path: messagePath({ featureId, box: 'inbox' }, command),
  };
}
