import { ApiError } from '../errors.ts';
import { Scanner } from './scanner.ts';
import { parseTime, type Time } from './time.ts';

const MAX_FILTER_LENGTH = 65_536;
const MAX_FILTER_DEPTH = 100;
const MAX_FILTER_OPERATORS = 1_000;

export type Scalar = null | boolean | number | bigint | string;
export type Operand = Scalar | Time;
export type Comparison = 'eq' | 'ne' | 'gt' | 'ge' | 'lt' | 'le' | 'like' | 'ilike';

export type Term =
  | { readonly operator: Comparison; readonly field: string; readonly operand: Operand }
  | { readonly operator: 'in'; readonly field: string; readonly operands: readonly Operand[] }
  | { readonly operator: 'exists' | 'empty'; readonly field: string };

export type Filter = Term | { readonly operator: 'and' | 'or' | 'not'; readonly filters: readonly Filter[] };

const COMPARISONS = ['eq', 'ne', 'gt', 'ge', 'lt', 'le', 'like', 'ilike'] as const;
const OPERATORS = [...COMPARISONS, 'in', 'exists', 'empty', 'and', 'or', 'not'] as const;
const DECIMAL = /[+-]?(?:0|[1-9]\d*)\.\d+/y;
const INTEGER = /(?!-0)[+-]?(?:0|[1-9]\d*)/y;

export function invalidFilter(message: string): ApiError {
  return new ApiError(
    400,
    'rql.expression.invalid',
    message,
    'A filter looks like and(eq(attributes/room,"lab"),gt(features/climate/properties/temperature,21.5)).',
  );
}

/**
 * Parses Ditto's RQL, as strictly as Ditto does. Field names are checked later, by `compileFilter`.
 * A search takes a `list` of filters, separated by commas, and means all of them.
 */
export function parseFilter(text: string, { list = false } = {}): Filter {
  if (text.length > MAX_FILTER_LENGTH) {
    throw invalidFilter(`A filter may be at most ${MAX_FILTER_LENGTH} characters long.`);
  }
  const scanner = new Scanner(text, invalidFilter);
  let operators = 0;

  function filter(depth: number): Filter {
    if (depth > MAX_FILTER_DEPTH) throw invalidFilter(`A filter may nest at most ${MAX_FILTER_DEPTH} deep.`);
    if (++operators > MAX_FILTER_OPERATORS) {
      throw invalidFilter(`A filter may have at most ${MAX_FILTER_OPERATORS} operators.`);
    }
    const parsed = argumentsOf(scanner.call(OPERATORS), depth);
    scanner.expect(')');
    return parsed;
  }

  function argumentsOf(operator: Filter['operator'], depth: number): Filter {
    if (operator === 'and' || operator === 'or' || operator === 'not') {
      const filters = [filter(depth + 1)];
      while (operator !== 'not' && scanner.accept(',')) {
        scanner.skipWhitespace();
        filters.push(filter(depth + 1));
      }
      return { operator, filters };
    }
    const field = scanner.unquoted();
    if (operator === 'exists' || operator === 'empty') return { operator, field };
    scanner.expect(',');
    if (operator !== 'in') return { operator, field, operand: operand(scanner) };
    const operands = [operand(scanner)];
    while (scanner.accept(',')) operands.push(operand(scanner));
    return { operator, field, operands };
  }

  scanner.skipWhitespace();
  const parsed = list ? argumentsOf('and', 0) : filter(1);
  scanner.expectEnd();
  return parsed;
}

/** The comparisons at the leaves of a filter. */
export function termsOf(filter: Filter): Term[] {
  return 'filters' in filter ? filter.filters.flatMap(termsOf) : [filter];
}

function operand(scanner: Scanner): Operand {
  const value = literal(scanner);
  scanner.skipWhitespace();
  return value;
}

function literal(scanner: Scanner): Operand {
  const decimal = scanner.match(DECIMAL);
  if (decimal !== undefined) return Number(decimal);
  const digits = scanner.match(INTEGER);
  if (digits !== undefined) return integer(digits);
  const text = scanner.quoted();
  if (text !== undefined) return text;
  if (scanner.accept('true')) return true;
  if (scanner.accept('false')) return false;
  if (scanner.accept('null')) return null;
  if (!scanner.accept('time:')) throw scanner.unexpected('a number, a quoted string, true, false or null');
  const time = parseTime(scanner.unquoted());
  if (time === undefined) throw invalidFilter('A time looks like time:now, time:now-1h or time:now-1d[d].');
  return time;
}

function integer(digits: string): number | bigint {
  if (Number.isSafeInteger(Number(digits))) return Number(digits);
  const big = digits.length <= 20 ? BigInt(digits) : undefined;
  if (big === undefined || BigInt.asIntN(64, big) !== big) {
    throw invalidFilter('An integer in a filter must fit in 64 bits.');
  }
  return big;
}
