import { type Collection, type Committed, plainCollection } from '../contract/collection.ts';
import { checkListed, livesIn } from '../shared/listing.ts';
import type { Order } from '../shared/order.ts';
import type { Line } from './lines.ts';

/** The committed records of one collection, and who watches them. */
export interface Table<Value = unknown, Change = unknown> {
  readonly collection: Collection<Value, Change>;
  readonly values: Map<string, Value>;
  readonly listeners: Set<(committed: Committed<Value, Change>) => void>;
  /** Made by the first scan. */
  order?: Order<Value, Change>;
}

/** A change on its way to a table, with the JSON that the journal holds for it. */
export interface Write extends Committed<unknown, unknown>, Line {
  readonly table: Table;
}

export class Tables {
  /** The other store of the installation. */
  sibling: { readonly isVault: boolean; readonly tables: Tables } | undefined;
  readonly #byName = new Map<string, Table>();

  constructor(listed: readonly Collection<unknown, unknown>[]) {
    for (const collection of listed) this.#add(collection);
  }

  named(name: string): Table {
    return this.#byName.get(name) ?? this.#add(plainCollection(name));
  }

  of<Value, Change>(collection: Collection<Value, Change>): Table<Value, Change> {
    const table = this.named(collection.name);
    if (table.collection !== collection) checkListed(table.collection, collection);
    return table as Table<Value, Change>;
  }

  /** The other store's tables, if the collection lives there. */
  elsewhere<Value, Change>(collection: Collection<Value, Change>): Tables | undefined {
    return this.sibling && livesIn(collection, this.sibling.isVault) ? this.sibling.tables : undefined;
  }

  #add(collection: Collection<unknown, unknown>): Table {
    const table: Table = { collection, values: new Map(), listeners: new Set() };
    this.#byName.set(collection.name, table);
    return table;
  }
}
