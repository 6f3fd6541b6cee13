import { getAt } from '../../base/json/pointer.ts';
import { clock } from '../../base/time/clock.ts';
import { forEachPoint } from '../../core/twins/points.ts';
import { provenanceOf } from '../../core/twins/provenance.ts';
import { type ThingChange, things } from '../../core/twins/record.ts';
import type { Store } from '../../storage/contract/store.ts';

const TIMES_KEPT = 5;
/** How far back a thing's trail is read for a property that it has not written lately. */
const MAX_CHANGES = 2000;
const THINGS_AT_ONCE = 16;
/** A value is overdue after this many of its usual intervals. */
const PATIENCE = 2.5;

/** The latest writes of one property. */
export class Written {
  /** Latest first. */
  readonly #times: number[] = [];
  /** A user wrote the latest. */
  isTyped = false;
  /** When a reading of its device was last refused, which may have held a newer value. */
  refusedAt = 0;

  /** Undefined if that was before the trail that was read. */
  get at(): number | undefined {
    return this.#times[0];
  }

  get isFull(): boolean {
    return this.#times.length >= TIMES_KEPT;
  }

  add(time: number, isTyped: boolean): void {
    if (this.#times.includes(time)) return;
    if (time > (this.at ?? 0)) this.isTyped = isTyped;
    this.#times.push(time);
    this.#times.sort((a, b) => b - a).splice(TIMES_KEPT);
  }

  /** Whether more than `leastMs` have passed, and much more than usually lie between two writes. */
  isOverdue(leastMs: number): boolean {
    const times = this.#times;
    const intervals = times.slice(1).map((time, index) => (times[index] ?? time) - time);
    const usual = intervals.sort((a, b) => a - b)[Math.floor(intervals.length / 2)] ?? 0;
    return this.at === undefined || clock.since(this.at) > Math.max(leastMs, PATIENCE * usual);
  }
}

type ByProperty = ReadonlyMap<string, Written>;

function note(byProperty: ByProperty, change: ThingChange): void {
  if (change.op === 'reading') {
    for (const [property, written] of byProperty) {
      const path = property.split('/');
      if (getAt(change.patch, path) !== undefined || getAt(change.faults, path) !== undefined)
        written.add(change.takenAt, false);
    }
  } else if (change.op === 'seen') {
    if (change.incident?.cause !== 'refused') return;
    for (const written of byProperty.values())
      written.refusedAt = Math.max(written.refusedAt, change.incident.to);
  } else if (change.op !== 'logged') {
    const origin = provenanceOf(change)?.origin;
    const isTyped = origin?.kind === 'user' && !origin.connection;
    forEachPoint(change, (feature, property, time) =>
      byProperty.get(`${feature}/${property}`)?.add(time, isTyped),
    );
  }
}

/** When the properties on a board were written. A twin does not keep that, so it comes from the changes. */
export class Writes {
  readonly #data: Store;
  readonly #byThing = new Map<string, ByProperty>();

  constructor(data: Store) {
    this.#data = data;
  }

  of(thingId: string, property: string): Written | undefined {
    return this.#byThing.get(thingId)?.get(property);
  }

  /** For each change of a thing from before `learn` is called. */
  note(thingId: string, change: ThingChange): void {
    const byProperty = this.#byThing.get(thingId);
    if (byProperty) note(byProperty, change);
  }

  /** Reads the trails for the properties that are new. `wanted` has the properties by thing. */
  async learn(wanted: ReadonlyMap<string, readonly string[]>, signal: AbortSignal): Promise<void> {
    const unknown = [...wanted].filter(([thingId, all]) =>
      all.some((property) => !this.of(thingId, property)),
    );
    for (let start = 0; start < unknown.length; start += THINGS_AT_ONCE) {
      signal.throwIfAborted();
      await Promise.all(unknown.slice(start, start + THINGS_AT_ONCE).map((entry) => this.#read(...entry)));
    }
  }

  keepOnly(wanted: ReadonlyMap<string, unknown>): void {
    for (const thingId of this.#byThing.keys()) if (!wanted.has(thingId)) this.#byThing.delete(thingId);
  }

  async #read(thingId: string, properties: readonly string[]): Promise<void> {
    const byProperty = new Map(properties.map((id) => [id, this.of(thingId, id) ?? new Written()]));
    this.#byThing.set(thingId, byProperty);
    let count = 0;
    for await (const [, , changes] of this.#data.segments(things, thingId, { newestFirst: true })) {
      for (const change of changes.toReversed()) {
        note(byProperty, change);
        const isDone = change.op === 'create' || [...byProperty.values()].every(({ isFull }) => isFull);
        if (isDone || (change.op !== 'logged' && ++count >= MAX_CHANGES)) return;
      }
    }
  }
}
