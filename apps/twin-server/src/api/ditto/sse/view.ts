import { namespaceOf } from '../../../base/ids/ids.ts';
import { type Fields, parseFields, selectFields } from '../../../base/json/fields.ts';
import type { Json, JsonObject } from '../../../base/json/json.ts';
import { formatPointer, getAt, type Path } from '../../../base/json/pointer.ts';
import { stringifyJson } from '../../../base/json/text.ts';
import type { Actor } from '../../../core/entities/actor.ts';
import type { Scope } from '../../../core/policies/scope.ts';
import { provenanceField, Selection, withExtra } from '../../../core/signals/selection.ts';
import { changeOf, type Signal, signalOf, topicOf } from '../../../core/signals/signal.ts';
import { visibleChange, visibleSignal } from '../../../core/signals/visible.ts';
import { jsonFrame } from '../../../core/streams/sse.ts';
import type { ThingEvent } from '../../../core/twins/events.ts';

/** Turns events into SSE frames, as one set of query parameters asks. */
export class EventView {
  readonly #selection: Selection;
  readonly #pointer: Path;
  readonly #fields: Fields | undefined;
  readonly #hiddenFields: string[];

  /** With a `pointer`, a frame is just the value there. */
  constructor(reader: Actor, parameters: URLSearchParams, pointer: Path) {
    const fields = parameters.get('fields');
    this.#selection = new Selection(reader, parameters);
    this.#pointer = pointer;
    this.#fields = fields && pointer.length === 0 ? parseFields(fields) : undefined;
    const roots = new Set([...this.#selection.roots, ...(this.#fields?.keys() ?? [])]);
    this.#hiddenFields = [...roots].filter((root) => root.startsWith('_'));
  }

  covers(thingId: string): boolean {
    return this.#selection.covers(thingId);
  }

  /** The frame for a reader who may read `scope`, or the empty text if there is nothing to send. */
  frame(event: ThingEvent, scope: Scope): string {
    const change = changeOf(event);
    for (const name of this.#hiddenFields) addHiddenField(change, name, event);
    const visible = withExtra(visibleChange(scope, change), this.#selection.extraOfEvent(event, scope));
    if (this.#fields?.has('_provenance')) Object.assign(visible, provenanceField(event, scope));
    if (!this.#selection.matches(visible, () => visibleSignal(scope, signalOf(event)))) return '';
    const data = this.#project(visible, event, scope);
    return data === undefined ? '' : jsonFrame(stringifyJson(data));
  }

  #project(visible: JsonObject, event: ThingEvent, scope: Scope): Json | undefined {
    if (this.#pointer.length > 0) return getAt(visible, this.#pointer);
    if (this.#fields === undefined) {
      for (const name of this.#hiddenFields) if (name !== '_provenance') delete visible[name];
      return visible;
    }
    const signal = this.#fields.has('_context') ? visibleSignal(scope, signalOf(event)) : undefined;
    const selected = selectFields(
      signal ? { ...visible, _context: contextOf(signal) } : visible,
      this.#fields,
    );
    return Object.keys(selected).length > 0 ? selected : undefined;
  }
}

function addHiddenField(change: JsonObject, name: string, event: ThingEvent): void {
  if (name === '_revision') change._revision = event.revision;
  else if (name === '_namespace') change._namespace = namespaceOf(event.thingId);
  else if (name === '_modified') change._modified = new Date(event.at).toISOString();
  else if (name === '_created' && event.action === 'created' && event.path.length === 0) {
    change._created = new Date(event.at).toISOString();
  }
}

function contextOf(signal: Signal): JsonObject {
  const asText = (value: Json): string => (typeof value === 'string' ? value : stringifyJson(value));
  return {
    topic: topicOf(signal),
    path: formatPointer(signal.path),
    value: signal.value ?? null,
    headers: Object.fromEntries(Object.entries(signal.headers).map(([name, value]) => [name, asText(value)])),
  };
}
