import { namespaceOf } from '../../base/ids/ids.ts';
import type { Json, JsonObject } from '../../base/json/json.ts';
import { Budget } from '../../base/rql/budget.ts';
import { compileFilter, fieldsOf } from '../../base/rql/compile.ts';
import { type Filter, parseFilter } from '../../base/rql/parse.ts';
import { isoTime } from '../../base/time/iso-time.ts';
import type { Scope } from '../policies/scope.ts';
import { viewThing } from '../twins/guard.ts';
import type { LiveThing } from '../twins/record.ts';
import type { SortField } from './options.ts';

export interface Criteria {
  readonly filter?: string | undefined;
  readonly namespaces?: readonly string[] | undefined;
  readonly sort?: readonly SortField[] | undefined;
}

export interface Matcher {
  readonly filter: Filter | undefined;
  /** The readable part of a thing that matches, or undefined. */
  match(record: LiveThing, readable: Scope): JsonObject | undefined;
}

const HIDDEN_FIELDS: Record<string, (record: LiveThing) => Json | undefined> = {
  _revision: (record) => record.revision,
  _created: (record) => isoTime(record.created),
  _modified: (record) => isoTime(record.modified),
  _metadata: (record) => record.metadata ?? undefined,
};

/**
 * The filter, the order and the cursor get only the part of each thing that the actor may read, so
 * nothing else can sway them.
 */
export function createMatcher(criteria: Criteria): Matcher {
  const filter = criteria.filter === undefined ? undefined : parseFilter(criteria.filter, { list: true });
  const matches = filter && compileFilter(filter, 'search');
  const namespaces = criteria.namespaces && new Set(criteria.namespaces);
  const paths = [...(filter ? fieldsOf(filter) : []), ...(criteria.sort ?? []).map(({ path }) => path)];
  const roots = new Set(paths.map(([root]) => root));
  const hidden = Object.entries(HIDDEN_FIELDS).filter(([name]) => roots.has(name));
  const needsNamespace = roots.has('namespace');
  const budget = new Budget();

  function withNeededFields(record: LiveThing): JsonObject {
    // Not a spread, whose copy V8 is slow to extend.
    const document: JsonObject = Object.assign({}, record.thing);
    for (const [name, read] of hidden) {
      const value = read(record);
      if (value !== undefined) document[name] = value;
    }
    return document;
  }

  const match: Matcher['match'] = (record, scope) => {
    const { thingId } = record.thing;
    if (namespaces?.has(namespaceOf(thingId)) === false) return undefined;
    let visible = viewThing(scope, hidden.length > 0 ? withNeededFields(record) : record.thing);
    if (needsNamespace) visible = { ...visible, namespace: namespaceOf(thingId) };
    budget.refill();
    const mayRead = scope.all
      ? undefined
      : (path: readonly string[]) => path[0] === 'thingId' || path[0] === 'namespace' || scope.at(path).here;
    return matches === undefined || matches(visible, budget, mayRead) ? visible : undefined;
  };
  return { filter, match };
}
