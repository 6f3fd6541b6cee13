/** Keeps the first `count` items of an order without sorting all that are offered. */
export class First<Item> {
  readonly #count: number;
  readonly #compare: (left: Item, right: Item) => number;
  readonly #kept: Item[] = [];
  #last: Item | undefined;

  constructor(count: number, compare: (left: Item, right: Item) => number) {
    this.#count = count;
    this.#compare = compare;
  }

  offer(item: Item): void {
    if (this.#last !== undefined && this.#compare(item, this.#last) >= 0) return;
    if (this.#kept.push(item) > 2 * this.#count) this.#last = this.sorted().at(-1);
  }

  sorted(): Item[] {
    this.#kept.sort(this.#compare).splice(this.#count);
    return this.#kept;
  }
}
