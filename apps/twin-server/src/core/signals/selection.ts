import { namespaceOf } from '../../base/ids/ids.ts';
import { type Fields, parseFields, selectFields } from '../../base/json/fields.ts';
import { type JsonObject, setOwn } from '../../base/json/json.ts';
import { overlay } from '../../base/json/merge.ts';
import { Budget } from '../../base/rql/budget.ts';
import { compileFilter, fieldsOf, type Predicate } from '../../base/rql/compile.ts';
import { isPlaceholder } from '../../base/rql/fields.ts';
import { invalidFilter, parseFilter } from '../../base/rql/parse.ts';
import type { Actor } from '../entities/actor.ts';
import type { Scope } from '../policies/scope.ts';
import { withHiddenFields } from '../twins/document.ts';
import type { ThingEvent } from '../twins/events.ts';
import { viewThing } from '../twins/guard.ts';
import type { LiveThing } from '../twins/record.ts';
import { placeholderValue, type Signal, signalOf } from './signal.ts';
import { visibleSignal } from './visible.ts';

/** About a tenth of a core, for all the filters of one user. */
const MAX_STEPS_PER_SECOND = 10_000_000;

const spending = new WeakMap<Actor, { second: number; steps: number }>();

/** The parameters `namespaces`, `filter` and `extraFields`, which mean the same for SSE and WebSockets. */
export class Selection {
  /** The top-level keys that the filter and the extra fields name. */
  readonly roots: ReadonlySet<string>;
  readonly #namespaces: ReadonlySet<string> | undefined;
  readonly #predicate: Predicate | undefined;
  readonly #placeholders: string[];
  readonly #extraFields: Fields | undefined;
  readonly #needsHiddenFields: boolean;
  readonly #budget = new Budget();
  readonly #spent: { second: number; steps: number } | undefined;

  /** Without a `reader` to charge, there is no limit on how much the filter may cost in a second. */
  constructor(reader: Actor | undefined, parameters: URLSearchParams) {
    this.#spent = reader && (spending.get(reader) ?? { second: 0, steps: 0 });
    if (reader && this.#spent) spending.set(reader, this.#spent);
    const namespaces = parameters.get('namespaces');
    const filterText = parameters.get('filter');
    const extraFields = parameters.get('extraFields');
    const filter = filterText === null ? undefined : parseFilter(filterText);
    const filterRoots = (filter ? fieldsOf(filter) : []).map(([root = '']) => root);
    this.#namespaces = namespaces ? new Set(namespaces.split(',')) : undefined;
    this.#predicate = filter && compileFilter(filter, 'event');
    this.#placeholders = [...new Set(filterRoots)].filter(isPlaceholder);
    this.#extraFields = extraFields ? parseFields(extraFields) : undefined;
    const extraRoots = [...(this.#extraFields?.keys() ?? [])];
    this.#needsHiddenFields = extraRoots.some((root) => root.startsWith('_'));
    this.roots = new Set([...filterRoots, ...extraRoots]);
  }

  get isFiltered(): boolean {
    return this.#predicate !== undefined;
  }

  covers(thingId: string): boolean {
    return this.#namespaces?.has(namespaceOf(thingId)) ?? true;
  }

  /** The extra fields that `scope` lets the reader see, if any were asked for. */
  extra(record: LiveThing, scope: Scope): JsonObject | undefined {
    if (this.#extraFields === undefined) return undefined;
    if (!scope.any) return {};
    const thing = this.#needsHiddenFields ? withHiddenFields(record) : record.thing;
    return viewThing(scope, selectFields(thing, this.#extraFields));
  }

  /** `extra`, with the event's `_provenance` if that was asked for. */
  extraOfEvent(event: ThingEvent, scope: Scope): JsonObject | undefined {
    const extra = this.extra(event.record, scope);
    if (!this.#extraFields?.has('_provenance')) return extra;
    return { ...extra, ...selectFields(provenanceField(event, scope), this.#extraFields) };
  }

  /** Tests what the reader sees of a change. `signal` is undefined if the reader may not know its path. */
  matches(visible: JsonObject, signal: () => Signal | undefined): boolean {
    if (this.#predicate === undefined) return true;
    this.#budget.refill();
    const document = this.#placeholders.length > 0 ? this.#withPlaceholders(visible, signal()) : visible;
    const result = this.#predicate(document, this.#budget);
    this.#charge(this.#budget.spent);
    return result;
  }

  #withPlaceholders(visible: JsonObject, signal: Signal | undefined): JsonObject {
    const document = { ...visible };
    for (const name of this.#placeholders) {
      this.#budget.spend(50);
      const value = signal && placeholderValue(name, signal);
      if (value !== undefined) setOwn(document, name, value);
    }
    return document;
  }

  #charge(steps: number): void {
    const second = Math.floor(performance.now() / 1000);
    const spent = this.#spent;
    if (spent === undefined) return;
    spent.steps = steps + (second === spent.second ? spent.steps : 0);
    spent.second = second;
    if (spent.steps > MAX_STEPS_PER_SECOND) {
      throw invalidFilter(
        'Your filters are too costly for this many events. Simplify them, or use namespaces.',
      );
    }
  }
}

/** Ours, not Ditto's, so only a reader who names it gets it, and only with a change that they may see. */
export function provenanceField(event: ThingEvent, scope: Scope): JsonObject {
  const { provenance } = event;
  if (provenance === undefined || visibleSignal(scope, signalOf(event)) === undefined) return {};
  return { _provenance: { ...provenance, takenAt: new Date(provenance.takenAt).toISOString() } };
}

export function withExtra(change: JsonObject, extra: JsonObject | undefined): JsonObject {
  return extra === undefined ? change : overlay(extra, change);
}
