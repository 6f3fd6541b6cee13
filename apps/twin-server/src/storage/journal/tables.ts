import { type Collection, type Committed, plainCollection } from '../contract/collection.ts';
import { checkListed, livesIn } from '../shared/listing.ts';
import type { Line } from './lines.ts';
import type { Order } from './order.ts';

/** The committed records of one collection, and who watches them. */
export interface Shelf<Value = unknown, Change = unknown> {
  readonly collection: Collection<Value, Change>;
  readonly values: Map<string, Value>;
  readonly watchers: Set<(committed: Committed<Value, Change>) => void>;
  /** Made by the first scan. */
  order?: Order<Value, Change>;
}

/** A change on its way to a shelf, with the JSON that the journal holds for it. */
export interface Write extends Committed<unknown, unknown>, Line {
  readonly shelf: Shelf;
}

export class Shelves {
  /** The other store of the installation. */
  sibling: { readonly isVault: boolean; readonly shelves: Shelves } | undefined;
  readonly #byName = new Map<string, Shelf>();

  constructor(listed: readonly Collection<unknown, unknown>[]) {
    for (const collection of listed) this.#add(collection);
  }

  named(name: string): Shelf {
    return this.#byName.get(name) ?? this.#add(plainCollection(name));
  }

  of<Value, Change>(collection: Collection<Value, Change>): Shelf<Value, Change> {
    const shelf = this.named(collection.name);
    if (shelf.collection !== collection) checkListed(shelf.collection, collection);
    return shelf as Shelf<Value, Change>;
  }

  /** The other store's shelves, if the collection lives there. */
  elsewhere<Value, Change>(collection: Collection<Value, Change>): Shelves | undefined {
    return this.sibling && livesIn(collection, this.sibling.isVault) ? this.sibling.shelves : undefined;
  }

  #add(collection: Collection<unknown, unknown>): Shelf {
    const shelf: Shelf = { collection, values: new Map(), watchers: new Set() };
    this.#byName.set(collection.name, shelf);
    return shelf;
  }
}
