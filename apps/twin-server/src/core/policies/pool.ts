const MAX_ITEMS = 2048;
const MAX_KEY_LENGTH = 4096;

/** Hands out one object for equal content. A fleet has a policy per device, and they are all but the same. */
export class Pool<Item> {
  readonly #items = new Map<string, Item>();

  /** The item that `key` was given before, if it is still good, or else a new one. */
  share(key: string, make: () => Item, isGood: (item: Item) => boolean = () => true): Item {
    const known = this.#items.get(key);
    if (known !== undefined && isGood(known)) return known;
    const item = make();
    if (this.#items.size >= MAX_ITEMS) this.#items.clear();
    if (key.length <= MAX_KEY_LENGTH) this.#items.set(key, item);
    return item;
  }
}
