const BLOCK_SIZE = 512;

/** The first index at which `isPast` holds, for a test that stays true once it is. */
function firstWhere(length: number, isPast: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A sorted set, held in blocks so that a change moves little memory. */
export class SortedTexts {
  readonly #blocks: string[][] = [];

  constructor(texts: string[]) {
    texts.sort();
    for (let start = 0; start < texts.length; start += BLOCK_SIZE)
      this.#blocks.push(texts.slice(start, start + BLOCK_SIZE));
  }

  add(text: string): void {
    const [at, block, index] = this.#locate(text);
    if (this.#blocks.length === 0) this.#blocks.push(block);
    if (block[index] !== text) block.splice(index, 0, text);
    if (block.length > 2 * BLOCK_SIZE) this.#blocks.splice(at + 1, 0, block.splice(BLOCK_SIZE));
  }

  delete(text: string): void {
    const [at, block, index] = this.#locate(text);
    if (block[index] === text) block.splice(index, 1);
    if (block.length === 0) this.#blocks.splice(at, 1);
  }

  /** Up to `count` texts, from `first` on. */
  from(first: string, count: number): string[] {
    const [at, block, index] = this.#locate(first);
    let texts = block.slice(index, index + count);
    for (let next = at + 1; texts.length < count && next < this.#blocks.length; next++)
      texts = texts.concat(this.#blocks[next]?.slice(0, count - texts.length) ?? []);
    return texts;
  }

  /** Where `text` is or belongs: the block's number, the block, and the index in it. */
  #locate(text: string): [number, string[], number] {
    const blocks = this.#blocks;
    const at = Math.max(firstWhere(blocks.length, (index) => (blocks[index]?.[0] ?? '') > text) - 1, 0);
    const block = blocks[at] ?? [];
    return [at, block, firstWhere(block.length, (index) => (block[index] ?? '') >= text)];
  }
}
