import { ApiError } from '../../base/errors.ts';
import { checkKey, quote } from '../../base/json/keys.ts';
import { formatPointer, getAt, type Path } from '../../base/json/pointer.ts';
import type { Thing } from './record.ts';

export type Method = 'GET' | 'PUT' | 'PATCH' | 'DELETE';

/** A part of a thing or policy that has an address. */
export interface Resource {
  /** Its path, in which `:name` stands for any one key and `*` for one or more. */
  readonly pattern: Path;
  /** The stem of its error codes, as in `things:feature.property.notfound`. */
  readonly code: string;
  /** What the API's description calls it. */
  readonly noun: string;
  readonly methods: readonly Method[];
}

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

/** The resource at `path`, if it takes the method. */
export function findResource<Found extends Resource>(
  resources: readonly Found[],
  path: Path,
  method: string,
): Found {
  const found = resources.find(
    ({ pattern }) =>
      (pattern.at(-1) === '*' ? path.length >= pattern.length : path.length === pattern.length) &&
      pattern.every((key, index) => key === '*' || key.startsWith(':') || key === path[index]),
  );
  if (found === undefined) {
    throw new ApiError(
      404,
      'signals.commands:path.unknown',
      `There is no resource ${quote(formatPointer(path))}.`,
    );
  }
  const allowed: readonly string[] = found.methods;
  if (!allowed.includes(method === 'CREATE' && path.length === 0 ? 'PUT' : method))
    throw methodNotAllowed(allowed);
  return found;
}

export function methodNotAllowed(allowed: readonly string[]): ApiError {
  const list = allowed.join(', ');
  return new ApiError(405, 'method.notallowed', `This resource takes only ${list}.`).withHeader(
    'allow',
    list,
  );
}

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
