import { clock } from '../time/clock.ts';
import type { Budget } from './budget.ts';
import { compileLike } from './like.ts';
import type { Operand, Scalar, Term } from './parse.ts';
import { atPath, isEmpty, isNumeric, order, resolve, SATISFIES, type Test } from './values.ts';

type ScalarTest = (value: Scalar, budget: Budget) => boolean;

const NUMERAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const WHOLE_NUMERAL = /^-?\d+$/;
const MAX_NUMERAL_LENGTH = 64;
const STEPS_PER_TIME = 100;

/** One term as Ditto answers it for conditions and events. Times are those of the moment of asking. */
export function conditionTerm(term: Term, path: readonly string[]): Test {
  const anyValue = (test: ScalarTest): Test => atPath(path, anyScalar(test), false);

  switch (term.operator) {
    case 'exists':
      return atPath(path, (value) => value !== undefined, false);
    case 'empty':
      return negate(atPath(path, negate(isEmpty), false));
    case 'in': {
      const choices = term.operands.map((operand) => comparison('eq', operand));
      return anyValue((value, budget) => choices.some((equals) => equals(value, budget)));
    }
    case 'like':
    case 'ilike': {
      const matches = compileLike(term.operand, term.operator === 'ilike');
      return anyValue((value, budget) => value !== null && matches(String(value), budget));
    }
    case 'ne':
      return negate(anyValue(comparison('eq', term.operand)));
    default:
      return anyValue(comparison(term.operator, term.operand));
  }
}

function negate(test: Test): Test {
  return (value, budget) => !test(value, budget);
}

function anyScalar(test: ScalarTest): Test {
  const visit: Test = (value, budget) => {
    budget.spend(1);
    if (Array.isArray(value)) return value.some((item) => visit(item, budget));
    return value !== undefined && (value === null || typeof value !== 'object') && test(value, budget);
  };
  return visit;
}

function comparison(operator: keyof typeof SATISFIES, operand: Operand): ScalarTest {
  const satisfies = SATISFIES[operator];
  const isTime = typeof operand === 'function';
  return (value, budget) => {
    budget.spend(isTime ? STEPS_PER_TIME : 4);
    const wanted = isTime ? resolve(operand, clock.now()) : operand;
    if (value === null || wanted === null) return operator === 'eq' && value === wanted;
    return satisfies(compareLoosely(value, wanted));
  };
}

/** A number and a numeral compare as numbers; any other mix of types compares as text. */
function compareLoosely(value: NonNullable<Scalar>, wanted: NonNullable<Scalar>): number {
  if (isNumeric(value) || isNumeric(wanted)) {
    const left = asNumber(value);
    const right = asNumber(wanted);
    if (left !== undefined && right !== undefined) return order(left, right);
  }
  return order(String(value), String(wanted));
}

function asNumber(value: Scalar): number | bigint | undefined {
  if (isNumeric(value)) return value;
  if (typeof value !== 'string' || value.length > MAX_NUMERAL_LENGTH || !NUMERAL.test(value))
    return undefined;
  return WHOLE_NUMERAL.test(value) ? BigInt(value) : Number(value);
}
