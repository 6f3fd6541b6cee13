import { isObject, type JsonObject } from '../json/json.ts';
import { Budget } from './budget.ts';
import { conditionTerm } from './condition-terms.ts';
import { checkedPath, type Dialect, pathOfField } from './fields.ts';
import { type Filter, type Term, termsOf } from './parse.ts';
import { searchTerm } from './search-terms.ts';

/** Says whether the asker may read a field. A term about any other field is false. */
export type MayRead = (path: readonly string[]) => boolean;

/** `thing` is a twin's JSON, with whichever of `_revision`, `_modified` and so on the filter names. */
export type Predicate = (thing: JsonObject, budget?: Budget, mayRead?: MayRead) => boolean;
type Check = (thing: JsonObject, budget: Budget, mayRead: MayRead | undefined) => boolean;

/** Refuses unknown fields. The predicate throws a 400 if it runs out of budget. */
export function compileFilter(filter: Filter, dialect: Dialect): Predicate {
  const check = compile(filter, dialect);
  return (thing, budget = new Budget(), mayRead) => check(thing, budget, mayRead);
}

/** The path of every field that a filter looks at. */
export function fieldsOf(filter: Filter): string[][] {
  return termsOf(filter).map((term) => pathOfField(term.field));
}

function compile(filter: Filter, dialect: Dialect): Check {
  if (!('filters' in filter)) return compileTerm(filter, dialect);
  const checks = filter.filters.map((part) => compile(part, dialect));
  // `and` is settled by the first false part; `or` and `not` by the first true one.
  const decisive = filter.operator !== 'and';
  const whenSettled = filter.operator === 'or';
  return (thing, budget, mayRead) => {
    for (const check of checks) if (check(thing, budget, mayRead) === decisive) return whenSettled;
    return !whenSettled;
  };
}

function compileTerm(term: Term, dialect: Dialect): Check {
  const use = term.operator === 'exists' || term.operator === 'empty' ? 'exists' : 'compare';
  const path = checkedPath(term.field, dialect, use);
  if (dialect === 'search' && path[0] === 'features' && path[1] === '*')
    return anyFeature(term, path.slice(2));
  const test = dialect === 'search' ? searchTerm(term, path) : conditionTerm(term, path);
  return (thing, budget, mayRead) => test(thing, budget) && (mayRead?.(path) ?? true);
}

function anyFeature(term: Term, rest: readonly string[]): Check {
  const test = searchTerm(term, rest);
  return ({ features }, budget, mayRead) => {
    if (!isObject(features)) return false;
    const ids = Object.keys(features);
    budget.spend(4 * ids.length);
    return ids.some((id) => test(features[id], budget) && (mayRead?.(['features', id, ...rest]) ?? true));
  };
}
