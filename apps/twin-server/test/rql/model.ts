import fc from 'fast-check';

// Random filters and twins, and the slow, obvious meaning of one on the other.

const key = fc.constantFrom('a', 'b', '0', '__proto__');
const text = fc.string({
  unit: fc.constantFrom('a', 'B', '1', '.', '"', "'", '\\', ')', '\n', '😀'),
  maxLength: 3,
});
const scalar = fc.oneof(
  fc.constantFrom(null, true, false, 0, 1, -2, 1.5, 'true', '1', 9007199254740993n, 9007199254740995n),
  text,
);
export const pattern = fc.string({
  unit: fc.constantFrom('*', '*', '?', 'a', 'b', 'B', '1', '.', '\\', ')', '😀'),
  maxLength: 5,
});

const { object } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, scalar, fc.array(tie('value'), { maxLength: 3 }), tie('object')),
  object: fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
}));
export const twin = fc.record({ attributes: object });

const field = fc.array(key, { minLength: 1, maxLength: 2 }).map((keys) => `attributes/${keys.join('/')}`);
const term = fc.oneof(
  fc.record({ operator: fc.constantFrom('eq', 'ne', 'gt', 'ge', 'lt', 'le'), field, operand: scalar }),
  fc.record({ operator: fc.constantFrom('like', 'ilike'), field, operand: pattern }),
  fc.record({
    operator: fc.constant('in'),
    field,
    operands: fc.array(scalar, { minLength: 1, maxLength: 3 }),
  }),
  fc.record({ operator: fc.constantFrom('exists', 'empty'), field }),
);
export const { filter } = fc.letrec((tie) => ({
  filter: fc.oneof(
    { maxDepth: 3 },
    { arbitrary: term, weight: 4 },
    fc.record({
      operator: fc.constantFrom('and', 'or'),
      filters: fc.array(tie('filter'), { minLength: 1, maxLength: 3 }),
    }),
    fc.record({ operator: fc.constant('not'), filters: fc.tuple(tie('filter')) }),
  ),
}));

export function print(node): string {
  const literal = (value) => (typeof value === 'string' ? JSON.stringify(value) : String(value));
  const operands = 'operand' in node ? [node.operand] : (node.operands ?? []);
  const parts = node.filters?.map(print) ?? [node.field, ...operands.map(literal)];
  return `${node.operator}(${parts.join(',')})`;
}

export function like(subject: string, glob: string, ignoreCase: boolean): boolean {
  const letters = (value: string) => [...(ignoreCase ? value.toLowerCase() : value)];
  const match = (rest, [mark, ...marks]) => {
    if (mark === undefined) return rest.length === 0;
    if (mark === '*')
      return match(rest, marks) || (rest.length > 0 && match(rest.slice(1), [mark, ...marks]));
    return rest.length > 0 && (mark === '?' || mark === rest[0]) && match(rest.slice(1), marks);
  };
  return match(letters(subject), letters(glob));
}

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isNumber = (value) => typeof value === 'number' || typeof value === 'bigint';
const isEmpty = (value) =>
  value == null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
const HOLDS = {
  eq: (left, right) => left <= right && left >= right,
  gt: (left, right) => left > right,
  ge: (left, right) => left >= right,
  lt: (left, right) => left < right,
  le: (left, right) => left <= right,
};

function valuesAt(value, path: string[], indexes: boolean) {
  if (path.length === 0) return [value];
  const [first, ...rest] = path;
  if (isObject(value)) return valuesAt(Object.hasOwn(value, first) ? value[first] : undefined, rest, indexes);
  if (!Array.isArray(value)) return [undefined];
  const indexed = indexes && first === '0' && value.length > 0 ? valuesAt(value[0], rest, indexes) : [];
  return [...indexed, ...value.filter(isObject).flatMap((item) => valuesAt(item, path, indexes))];
}

function searchTerm({ operator, operand, operands }, found) {
  const values = [...found, ...found.filter(Array.isArray).flat()];
  const exists = found.some((value) => value !== undefined);
  const type = (value) => (isNumber(value) ? 'number' : typeof value);
  const holds = (relation, wanted) =>
    values.some((value) =>
      wanted === null
        ? value == null && HOLDS[relation](0, 0)
        : type(value) === type(wanted) && HOLDS[relation](value, wanted),
    );
  if (operator === 'exists') return exists;
  if (operator === 'empty') return values.some(isEmpty);
  if (operator === 'in') return operands.some((wanted) => holds('eq', wanted));
  if (operator === 'ne') return exists && !holds('eq', operand);
  if (operator === 'eq' && operand === null) return values.includes(null);
  if (!operator.endsWith('like')) return holds(operator, operand);
  return values.some((value) => typeof value === 'string' && like(value, operand, operator === 'ilike'));
}

function conditionTerm({ operator, operand, operands }, found) {
  const values = found
    .flat(Number.POSITIVE_INFINITY)
    .filter((value) => value !== undefined && !isObject(value));
  const numeric = (value) => isNumber(value) || (typeof value === 'string' && /^(1+\.?1*|\.1+)$/.test(value));
  const holds = (relation, wanted) =>
    values.some((value) => {
      if (value === null || wanted === null) return relation === 'eq' && value === wanted;
      const asNumbers = numeric(value) && numeric(wanted) && (isNumber(value) || isNumber(wanted));
      const convert = (side) => (!asNumbers ? String(side) : isNumber(side) ? side : Number(side));
      return HOLDS[relation](convert(value), convert(wanted));
    });
  if (operator === 'exists') return found.some((value) => value !== undefined);
  if (operator === 'empty') return found.every(isEmpty);
  if (operator === 'in') return operands.some((wanted) => holds('eq', wanted));
  if (operator === 'ne') return !holds('eq', operand);
  if (!operator.endsWith('like')) return holds(operator, operand);
  return values.some((value) => value !== null && like(String(value), operand, operator === 'ilike'));
}

export function matches(node, thing, dialect: 'search' | 'condition'): boolean {
  const parts = node.filters?.map((part) => matches(part, thing, dialect));
  if (node.operator === 'and') return !parts.includes(false);
  if (node.operator === 'or') return parts.includes(true);
  if (node.operator === 'not') return !parts[0];
  const found = valuesAt(thing, node.field.split('/'), dialect === 'search');
  return dialect === 'search' ? searchTerm(node, found) : conditionTerm(node, found);
}
