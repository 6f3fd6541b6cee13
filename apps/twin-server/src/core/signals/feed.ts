import type { Store } from '../../storage/contract/collection.ts';
import { type ThingEvent, thingEvent } from '../twins/events.ts';
import { things } from '../twins/record.ts';

/** It must not throw. */
type Listener = (event: ThingEvent) => void;

/** Hands each committed change, from any server, to those who follow its thing or all things. */
export class ThingFeed {
  readonly #ofAll = new Set<Listener>();
  readonly #byThing = new Map<string, Set<Listener>>();

  constructor(data: Store) {
    data.watch(things, (committed) => {
      const ofThing = this.#byThing.get(committed.key);
      const event = ofThing !== undefined || this.#ofAll.size > 0 ? thingEvent(committed) : undefined;
      if (event === undefined) return;
      for (const listener of this.#ofAll) listener(event);
      if (ofThing !== undefined) for (const listener of ofThing) listener(event);
    });
  }

  /** No ids means every thing. Returns the way to stop. */
  follow(thingIds: readonly string[], listener: Listener): () => void {
    if (thingIds.length === 0) this.#ofAll.add(listener);
    for (const id of thingIds) this.#byThing.set(id, (this.#byThing.get(id) ?? new Set()).add(listener));
    return () => {
      this.#ofAll.delete(listener);
      for (const id of thingIds) {
        const listeners = this.#byThing.get(id);
        if (listeners?.delete(listener) && listeners.size === 0) this.#byThing.delete(id);
      }
    };
  }
}
