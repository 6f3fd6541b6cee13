import type { Json } from '../json/json.ts';
import { clock } from '../time/clock.ts';
import { compileLike } from './like.ts';
import type { Scalar, Term } from './parse.ts';
import { atPath, isEmpty, isNumeric, order, resolve, SATISFIES, type Test } from './values.ts';

/** One term as Ditto's search answers it. Times are those of the moment of compiling. */
export function searchTerm(term: Term, path: readonly string[]): Test {
  const now = clock.now();
  const anyValue = (test: Test): Test => atPath(path, orAnyElement(test), true);
  const exists = atPath(path, (value) => value !== undefined, true);

  switch (term.operator) {
    case 'exists':
      return exists;
    case 'empty':
      return anyValue(isEmpty);
    case 'in':
      return anyValue(isOneOf(term.operands.map((operand) => resolve(operand, now))));
    case 'like':
    case 'ilike': {
      const matches = compileLike(term.operand, term.operator === 'ilike');
      return anyValue((value, budget) => typeof value === 'string' && matches(value, budget));
    }
    case 'ne': {
      const equals = anyValue(isOneOf([resolve(term.operand, now)]));
      return (document, budget) => exists(document, budget) && !equals(document, budget);
    }
    default: {
      const operand = resolve(term.operand, now);
      if (operand === null && term.operator === 'eq') return anyValue((value) => value === null);
      const satisfies = SATISFIES[term.operator];
      return anyValue((value) => satisfies(compareSameType(value, operand)));
    }
  }
}

function orAnyElement(test: Test): Test {
  return (value, budget) => {
    if (test(value, budget)) return true;
    if (!Array.isArray(value)) return false;
    budget.spend(value.length);
    return value.some((item) => test(item, budget));
  };
}

/** A missing field counts as null here. */
function isOneOf(operands: readonly Scalar[]): Test {
  const members = new Set(operands.map(canonical));
  return (value) => members.has(canonical(value ?? null));
}

/** Gives a large whole number one form, whether it came as a double or as a bigint. */
function canonical(value: Json): Json {
  return typeof value === 'number' && Number.isInteger(value) && !Number.isSafeInteger(value)
    ? BigInt(value)
    : value;
}

function compareSameType(value: Json | undefined, operand: Scalar): number {
  if (typeof value === 'string' && typeof operand === 'string') return order(value, operand);
  if (isNumeric(value) && isNumeric(operand)) return order(value, operand);
  if (typeof value === 'boolean' && typeof operand === 'boolean') return order(value, operand);
  return operand === null && (value ?? null) === null ? 0 : Number.NaN;
}
