import { Budget } from '../../../base/rql/budget.ts';
import { compileLike } from '../../../base/rql/like.ts';

type Argument = string | undefined;

/** A stage of a pipeline. No values stand for Ditto's "empty". */
interface PipelineFunction {
  readonly arities: readonly number[];
  apply(values: string[], args: Argument[]): string[];
}

/** A function of each value, which gives none if an argument has none. */
function each(arity: number, map: (value: string, ...args: string[]) => string | string[]): PipelineFunction {
  return {
    arities: [arity],
    apply: (values, args) =>
      args.every((arg) => arg !== undefined) ? values.flatMap((value) => map(value, ...args)) : [],
  };
}

function holds(value: Argument, test: Argument, other: Argument): boolean {
  if (test === 'exists') return (value !== undefined) === (other !== 'false');
  if (value === undefined || other === undefined) return test === 'ne';
  if (test === 'like')
    return other.split('|').some((pattern) => compileLike(pattern, false)(value, new Budget()));
  return test === 'eq' ? value === other : test === 'ne' && value !== other;
}

/** Tests its first argument, or with one argument fewer each value. */
function filter(values: string[], args: Argument[]): string[] {
  const [first, second, third] = args;
  if (args.length === 3 || second === 'exists') return holds(first, second, third) ? values : [];
  return values.filter((value) => holds(value, first, second));
}

function urlDecoded(value: string): string[] {
  try {
    return [decodeURIComponent(value.replaceAll('+', ' '))];
  } catch {
    return [];
  }
}

export const FUNCTIONS = new Map<string, PipelineFunction>(
  Object.entries({
    filter: { arities: [1, 2, 3], apply: filter },
    default: {
      arities: [1],
      apply: (values, [fallback]) => (values.length > 0 || fallback === undefined ? values : [fallback]),
    },
    join: { arities: [1], apply: (values, [glue]) => (values.length > 0 ? [values.join(glue ?? '')] : []) },
    delete: each(0, () => []),
    'substring-before': each(1, (value, mark) =>
      value.includes(mark) ? value.slice(0, value.indexOf(mark)) : [],
    ),
    'substring-after': each(1, (value, mark) =>
      value.includes(mark) ? value.slice(value.indexOf(mark) + mark.length) : [],
    ),
    lower: each(0, (value) => value.toLowerCase()),
    upper: each(0, (value) => value.toUpperCase()),
    trim: each(0, (value) => value.trim()),
    replace: each(2, (value, from, to) => value.replaceAll(from, () => to)),
    split: each(1, (value, mark) => value.split(mark)),
    'url-encode': each(0, (value) => new URLSearchParams({ '': value }).toString().slice(1)),
    'url-decode': each(0, urlDecoded),
    'base64-encode': each(0, (value) => Buffer.from(value).toString('base64')),
    'base64-decode': each(0, (value) => Buffer.from(value, 'base64').toString()),
  } satisfies Record<string, PipelineFunction>),
);
