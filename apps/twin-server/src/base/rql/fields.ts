import { invalidFilter } from './parse.ts';
import { parseTime } from './time.ts';

/**
 * Ditto evaluates RQL in two ways. `search` follows MongoDB: types never mix, `ne` needs the field,
 * arrays have indexes and `*` is any feature. `condition` compares "42" with 42 and has none of those.
 * `event` is `condition` with placeholders, such as `topic:action`, as further fields.
 */
export type Dialect = 'search' | 'condition' | 'event';
export type FieldUse = 'compare' | 'exists' | 'sort';

const COMMON_FIELDS = ['thingId', 'policyId', 'definition', '_revision', '_created', '_modified'];
const SEARCH_FIELDS = new Set([...COMMON_FIELDS, 'namespace']);
const TWIN_FIELDS = new Set([...COMMON_FIELDS, '_namespace', '_metadata']);
const PLACEHOLDERS = new Set([
  ...['full', 'namespace', 'entityName', 'group', 'channel', 'criterion', 'action', 'subject']
    .concat('action-subject')
    .map((name) => `topic:${name}`),
  ...['id', 'namespace', 'name'].flatMap((name) => [`entity:${name}`, `thing:${name}`]),
  'feature:id',
  'resource:type',
  'resource:path',
]);

export function isPlaceholder(field: string): boolean {
  if (field.startsWith('time:')) return parseTime(field.slice('time:'.length)) !== undefined;
  return PLACEHOLDERS.has(field) || field.startsWith('header:');
}

/** The keys that lead to a field. A placeholder is a single key. */
export function pathOfField(field: string): string[] {
  if (isPlaceholder(field)) return [field];
  return field
    .replace(/^\/|\/$/g, '')
    .split('/')
    .map((key) => key.replaceAll('~0', '~'));
}

export function isKnownField(path: readonly string[], dialect: Dialect, use: FieldUse): boolean {
  const [root = '', , part] = path;
  if (path.includes('')) return false;
  if (path.length === 1) {
    if (dialect === 'search') return SEARCH_FIELDS.has(root);
    return TWIN_FIELDS.has(root) || (dialect === 'event' && isPlaceholder(root));
  }
  if (root !== 'features') return root === 'attributes' || root === '_metadata';
  if (part === 'definition') return path.length === 3 && use !== 'sort';
  if (part === 'properties' || part === 'desiredProperties') return path.length > 3 || use === 'exists';
  return part === undefined && use === 'exists';
}

export function checkedPath(field: string, dialect: Dialect, use: FieldUse): string[] {
  const path = pathOfField(field);
  if (isKnownField(path, dialect, use)) return path;
  throw invalidFilter(
    `'${field.slice(0, 100)}' is not a field to filter by. Use thingId, attributes/… or features/…/properties/….`,
  );
}
