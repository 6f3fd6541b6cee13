import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import { formatPointer, type Path } from '../../base/json/pointer.ts';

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
