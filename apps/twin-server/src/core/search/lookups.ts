import { pathOfField } from '../../base/rql/fields.ts';
import type { Filter, Operand, Term } from '../../base/rql/parse.ts';
import { isNumeric } from '../../base/rql/values.ts';
import type { ScanQuery } from '../../storage/contract/scan.ts';
import type { ThingRecord } from '../twins/record.ts';
import { ANY_VALUE, policyTerm, thingTerms, valueTerm } from '../twins/terms.ts';

type Query = ScanQuery<ThingRecord>;

/** Scans that together find every thing that matches, and perhaps others. */
export type Lookup = readonly Query[];

const MAX_SCANS = 16;
const index = thingTerms;

export const WITH_MANY_VALUES: Query = { index, equals: ANY_VALUE };

export function byPolicies(policyIds: readonly string[]): Lookup {
  return [{ among: policyIds }, { index, among: policyIds.map(policyTerm) }];
}

export function byNamespaces(namespaces: readonly string[]): Lookup[] {
  return namespaces.length > MAX_SCANS ? [] : [namespaces.map((name) => ({ prefix: `${name}:` }))];
}

/** The lookups that a filter allows, any one of which will do. */
export function lookupsFor(filter: Filter): Lookup[] {
  if (!('filters' in filter)) {
    const lookup = lookupFor(filter);
    return lookup ? [lookup] : [];
  }
  if (filter.operator === 'not') return [];
  const parts = filter.filters.map(lookupsFor);
  if (filter.operator === 'and') return parts.flat();
  const union = [...new Set(parts.flatMap(([first = []]) => first))];
  return parts.every(({ length }) => length > 0) && union.length <= MAX_SCANS ? [union] : [];
}

function lookupFor(term: Term): Lookup | undefined {
  const [root, ...path] = pathOfField(term.field);
  const values = equalTo(term);
  const texts = values?.filter((value) => typeof value === 'string');
  const prefix =
    term.operator === 'like' && typeof term.operand === 'string' ? term.operand.replace(/[*?].*/s, '') : '';
  if (root === 'thingId') return texts ? [{ among: texts }] : prefix ? [{ prefix }] : undefined;
  if (root === 'policyId') return texts && byPolicies(texts);
  if (root === 'namespace') return texts && byNamespaces(texts)[0];
  if (root !== 'attributes') return undefined;

  if (values) return [{ index, among: values.map((value) => valueTerm(path, value)) }, WITH_MANY_VALUES];
  if (prefix) return [{ index, prefix: valueTerm(path, prefix) }, WITH_MANY_VALUES];
  if (!('operand' in term) || !isNumeric(term.operand) || !/^[gl][te]$/.test(term.operator)) return undefined;
  const [from, to] = term.operator.startsWith('g') ? [term.operand, Infinity] : [-Infinity, term.operand];
  return [{ index, from: valueTerm(path, from), to: valueTerm(path, to) }, WITH_MANY_VALUES];
}

/** The values that a term asks for, unless one is null or a time, which no term stands for. */
function equalTo(term: Term): Exclude<Operand, object | null>[] | undefined {
  const operands = term.operator === 'in' ? term.operands : term.operator === 'eq' ? [term.operand] : [null];
  const values = operands.filter((operand) => operand !== null && typeof operand !== 'function');
  return values.length === operands.length ? values : undefined;
}
