import { ApiError } from '../../base/errors.ts';
import { checkKey, quote } from '../../base/json/keys.ts';
import { formatPointer, getAt, type Path } from '../../base/json/pointer.ts';
import { findResource, type Method, type Resource } from '../entities/resource.ts';
import type { Thing } from './record.ts';

const ALL: Method[] = ['GET', 'PUT', 'PATCH', 'DELETE'];

function resource(pattern: string, code: string, noun: string, methods = ALL): Resource {
  return { pattern: pattern === '' ? [] : pattern.split('/'), code, noun, methods };
}

export const THING_RESOURCES: readonly Resource[] = [
  resource('', 'thing', 'a thing'),
  resource('policyId', 'policyId', "a thing's policy id", ['GET', 'PUT', 'PATCH']),
  resource('definition', 'definition', "a thing's definition"),
  resource('attributes', 'attributes', 'all attributes'),
  resource('attributes/*', 'attribute', 'an attribute'),
  resource('features', 'features', 'all features'),
  resource('features/:featureId', 'feature', 'a feature'),
  resource('features/:featureId/definition', 'feature.definition', "a feature's definition"),
  resource('features/:featureId/properties', 'feature.properties', "a feature's properties"),
  resource('features/:featureId/properties/*', 'feature.property', 'a property'),
  resource(
    'features/:featureId/desiredProperties',
    'feature.desiredProperties',
    "a feature's desired properties",
  ),
  resource('features/:featureId/desiredProperties/*', 'feature.desiredProperty', 'a desired property'),
];

export function thingResource(path: Path, method: string): Resource {
  const found = findResource(THING_RESOURCES, path, method);
  for (const key of path) checkKey(key);
  return found;
}

/** Whether the resource is any JSON value at a pointer, rather than a fixed part of the thing. */
export function isFreeForm({ pattern }: Resource): boolean {
  return pattern.at(-1) === '*';
}

export function notFound(code: string, thingId: string, path: Path): ApiError {
  return new ApiError(
    404,
    `things:${code}.notfound`,
    `The thing ${quote(thingId)} has no ${quote(formatPointer(path))}, or you may not read it.`,
  );
}

/** Throws if `path` lies inside a feature that the thing does not have. */
export function requireFeature(thing: Thing, path: Path): void {
  const feature = path.slice(0, 2);
  if (path[0] !== 'features' || path.length <= 2 || getAt(thing, feature) !== undefined) return;
  throw notFound('feature', thing.thingId, feature);
}
