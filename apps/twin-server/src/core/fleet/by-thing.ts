import type { Collection, Store } from '../../storage/contract/collection.ts';

const NONE: readonly never[] = [];

/** The records of a collection that pass a test, by thing. It follows the store. */
export class ByThing<Value extends { readonly thingId: string | null }> {
  readonly #byThing = new Map<string | null, readonly Value[]>();
  readonly #passes: (value: Value) => boolean;

  constructor(store: Store, collection: Collection<Value, Value | null>, passes: (value: Value) => boolean) {
    this.#passes = passes;
    for (const value of store.all(collection).values()) this.#add(value);
    store.watch(collection, ({ before, after }) => {
      if (before) this.#remove(before);
      if (after) this.#add(after);
    });
  }

  of(thingId: string | null): readonly Value[] {
    return this.#byThing.get(thingId) ?? NONE;
  }

  all(): Value[] {
    return [...this.#byThing.values()].flat();
  }

  #add(value: Value): void {
    if (this.#passes(value)) this.#byThing.set(value.thingId, [...this.of(value.thingId), value]);
  }

  #remove(value: Value): void {
    const rest = this.of(value.thingId).filter((other) => other !== value);
    if (rest.length > 0) this.#byThing.set(value.thingId, rest);
    else this.#byThing.delete(value.thingId);
  }
}
