import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import { isKnownField, pathOfField } from '../../base/rql/fields.ts';
import { Scanner } from '../../base/rql/scanner.ts';

export const DEFAULT_PAGE_SIZE = 25;
const MAX_PAGE_SIZE = 200;
const MAX_SORT_FIELDS = 16;
const EXAMPLE = 'Options look like sort(-attributes/floor,+thingId),size(50). In a URL, write + as %2B.';

export interface SortField {
  readonly path: readonly string[];
  readonly descending: boolean;
}

export interface SearchOptions {
  sort?: SortField[];
  size?: number;
  limit?: { offset: number; count: number };
  cursor?: string;
}

export const BY_THING_ID: SortField = { path: ['thingId'], descending: false };

export function invalidOption(message: string): ApiError {
  return new ApiError(400, 'thing-search:search.option.invalid', message, EXAMPLE);
}

/** Reads `sort(…)`, `size(…)`, `cursor(…)` and the older `limit(…)`. */
export function parseOptions(text: string | undefined): SearchOptions {
  const options: SearchOptions = {};
  if (text === undefined) return options;
  const scanner = new Scanner(
    text,
    (message) => new ApiError(400, 'rql.expression.invalid', message, EXAMPLE),
  );
  scanner.skipWhitespace();
  do {
    const name = scanner.call(['sort', 'size', 'cursor', 'limit']);
    if (name in options) throw invalidOption(`The option ${name} may be given only once.`);
    if (name === 'sort') options.sort = sortFields(scanner);
    else if (name === 'cursor') options.cursor = scanner.unquoted();
    else if (name === 'size') options.size = inRange('size', integer(scanner, /\d+/y), 1, MAX_PAGE_SIZE);
    else options.limit = limit(scanner);
    scanner.expect(')');
  } while (scanner.accept(','));
  scanner.expectEnd();
  if (options.limit && options.cursor !== undefined) {
    throw invalidOption('The options cursor and limit cannot be used together.');
  }
  return options;
}

/** The fields as an option that `parseOptions` reads back. */
export function formatSort(sort: readonly SortField[]): string {
  const escaped = (key: string): string =>
    key
      .replaceAll('~', '~0')
      .replace(/[,)"\\]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const fields = sort.map(
    ({ path, descending }) => `${descending ? '-' : '+'}${path.map(escaped).join('/')}`,
  );
  return `sort(${fields.join(',')})`;
}

/** The list ends with the thing's id, which makes the order total. */
function sortFields(scanner: Scanner): SortField[] {
  const fields: SortField[] = [];
  do {
    const sign = scanner.match(/[+-]/y);
    if (sign === undefined) throw scanner.unexpected("'+' or '-'");
    const field = scanner.unquoted();
    const path = pathOfField(field);
    if (!isKnownField(path, 'search', 'sort'))
      throw invalidOption(`${quote(field)} is not a field to sort by.`);
    fields.push({ path, descending: sign === '-' });
  } while (scanner.accept(','));
  const idAt = fields.findIndex(({ path }) => path[0] === 'thingId');
  const total = idAt < 0 ? [...fields, BY_THING_ID] : fields.slice(0, idAt + 1);
  if (total.length > MAX_SORT_FIELDS) {
    throw invalidOption(`A search may sort by at most ${MAX_SORT_FIELDS} fields, thingId included.`);
  }
  return total;
}

function limit(scanner: Scanner): { offset: number; count: number } {
  const offset = inRange('offset', integer(scanner, /[+-]?\d+\s*/y), 0, 2 ** 31 - 1);
  scanner.expect(',');
  return { offset, count: inRange('count', integer(scanner, /[+-]?\d+\s*/y), 0, MAX_PAGE_SIZE) };
}

function integer(scanner: Scanner, pattern: RegExp): number {
  const digits = scanner.match(pattern);
  if (digits === undefined) throw scanner.unexpected('a whole number');
  return Number(digits);
}

function inRange(name: string, value: number, least: number, most: number): number {
  if (value >= least && value <= most) return value;
  throw invalidOption(`The ${name} must be from ${least} to ${most}, not ${value}.`);
}
