import { type Collection, type Committed, plainCollection } from '../contract/collection.ts';
import type { Line } from './lines.ts';

/** The committed records of one collection, and who watches them. */
export interface Shelf<Value = unknown, Change = unknown> {
  readonly collection: Collection<Value, Change>;
  readonly values: Map<string, Value>;
  readonly watchers: Set<(committed: Committed<Value, Change>) => void>;
}

/** A change on its way to a shelf, with the JSON that the journal holds for it. */
export interface Write extends Committed<unknown, unknown>, Line {
  readonly shelf: Shelf;
}

export class Shelves {
  readonly #byName = new Map<string, Shelf>();

  constructor(listed: readonly Collection<unknown, unknown>[]) {
    for (const collection of listed) this.#add(collection);
  }

  named(name: string): Shelf {
    return this.#byName.get(name) ?? this.#add(plainCollection(name));
  }

  of<Value, Change>(collection: Collection<Value, Change>): Shelf<Value, Change> {
    const shelf = this.named(collection.name);
    if (
      shelf.collection.apply !== collection.apply ||
      shelf.collection.keepsTrail !== collection.keepsTrail
    ) {
      throw new Error(
        `The collection "${collection.name}" must be listed in server/stores.ts to be replayed.`,
      );
    }
    return shelf as Shelf<Value, Change>;
  }

  #add(collection: Collection<unknown, unknown>): Shelf {
    const shelf: Shelf = { collection, values: new Map(), watchers: new Set() };
    this.#byName.set(collection.name, shelf);
    return shelf;
  }
}
