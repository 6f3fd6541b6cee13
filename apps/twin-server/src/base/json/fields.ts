import { ApiError } from '../errors.ts';
import { isObject, type Json, type JsonObject, setOwn } from './json.ts';
import { type Path, parsePointer } from './pointer.ts';

const MAX_LENGTH = 8192;
const MAX_NESTING = 32;

/** A parsed field selector: for each key, what to take below it, or `true` for all of it. */
export type Fields = ReadonlyMap<string, Fields | true>;
type FieldTree = Map<string, FieldTree | true>;

/** Parses a selector such as `thingId,features(lamp/properties(on,color),temp)`. */
export function parseFields(selector: string): Fields {
  if (selector.length > MAX_LENGTH) throw invalid(`is longer than ${MAX_LENGTH} characters`);
  const tree: FieldTree = new Map();
  const groups: Path[] = [];
  let start = 0;
  for (let index = 0; index <= selector.length; index++) {
    const mark = selector[index] ?? ',';
    if (mark !== ',' && mark !== '(' && !(mark === ')' && groups.length > 0)) continue;
    const keys = parsePointer(selector.slice(start, index));
    const path = [...(groups.at(-1) ?? []), ...keys];
    const isEmptyGroup = mark === ')' && selector[index - 1] === '(';
    if (mark === '(') groups.push(path);
    else if (keys.length > 0 || isEmptyGroup) include(tree, path);
    if (mark === ')') groups.pop();
    if (groups.length > MAX_NESTING || path.length > 4 * MAX_NESTING) throw invalid('is nested too deeply');
    start = index + 1;
  }
  if (groups.length > 0) throw invalid('has a parenthesis that is never closed');
  return tree;
}

function invalid(reason: string): ApiError {
  return new ApiError(400, 'json.fieldselector.invalid', `The field selector ${reason}.`);
}

function include(root: FieldTree, path: Path): void {
  let tree = root;
  for (const [depth, key] of path.entries()) {
    const child = depth === path.length - 1 ? true : (tree.get(key) ?? new Map());
    tree.set(key, child);
    if (child === true) return;
    tree = child;
  }
}

/**
 * The selected parts of `value`. `*` stands for every key of the object at `wildcardAt`, which by
 * default is a thing's features, and is an ordinary key elsewhere.
 */
export function selectFields(
  value: JsonObject,
  fields: Fields,
  wildcardAt: Path | null = ['features'],
): JsonObject {
  return select(value, [fields], wildcardAt) ?? {};
}

function select(value: JsonObject, selectors: Fields[], wildcardAt: Path | null): JsonObject | undefined {
  const expands = wildcardAt?.length === 0;
  let selected: JsonObject | undefined;
  for (const [key, child] of Object.entries(value)) {
    const below = selectors.flatMap((fields) => [fields.get(key), expands ? fields.get('*') : undefined]);
    if (below.every((fields) => fields === undefined)) continue;
    const nested = below.filter((fields) => typeof fields === 'object');
    const part = below.includes(true)
      ? child
      : selectBelow(child, nested, wildcardAt?.[0] === key ? wildcardAt.slice(1) : null);
    if (part === undefined) continue;
    selected ??= {};
    setOwn(selected, key, part);
  }
  return selected;
}

/** A selector reaches into the objects of an array, and if it finds anything keeps the other items too. */
function selectBelow(value: Json, selectors: Fields[], wildcardAt: Path | null): Json | undefined {
  if (!Array.isArray(value)) return isObject(value) ? select(value, selectors, wildcardAt) : undefined;
  const parts = value.map((item) => (isObject(item) ? select(item, selectors, null) : undefined));
  if (parts.every((part) => part === undefined)) return undefined;
  return value.map((item, index) => (isObject(item) ? (parts[index] ?? {}) : item));
}
