import { PARTITION_COUNT } from '../contract/partitions.ts';

/** A set of partitions as the table `commits` holds it. */
export function partitionBits(partitions: Iterable<number>): bigint {
  let bits = 0n;
  for (const partition of partitions) bits |= 1n << BigInt(partition);
  return bits;
}

/** The partitions whose frequent changes reach this server: its own, and those that its clients follow. */
export class Interest {
  owned: ReadonlySet<number> = new Set();
  partitions: number[] = [];
  bits = 0n;
  /** Rises whenever the set changes. A row notes it, to show since when its changes have been heard. */
  stamp = 0;
  readonly #demands: number[] = Array(PARTITION_COUNT).fill(0);
  /** The stamp at which each partition came in. */
  readonly #since: number[] = Array(PARTITION_COUNT).fill(Number.POSITIVE_INFINITY);

  get exceedsOwned(): boolean {
    return this.partitions.length > this.owned.size;
  }

  /** Whether every change of the partition since `stamp` reaches this server. */
  hasCovered(partition: number, stamp: number): boolean {
    return stamp >= (this.#since[partition] ?? Number.POSITIVE_INFINITY);
  }

  own(partitions: ReadonlySet<number>): void {
    this.owned = partitions;
    this.#update();
  }

  demand(partitions: readonly number[], change: 1 | -1): void {
    for (const partition of partitions) this.#demands[partition] = (this.#demands[partition] ?? 0) + change;
    this.#update();
  }

  #update(): void {
    this.stamp++;
    this.partitions = [];
    for (const [partition, since] of this.#since.entries()) {
      const isWanted = this.owned.has(partition) || this.#demands[partition] !== 0;
      this.#since[partition] = isWanted ? Math.min(since, this.stamp) : Number.POSITIVE_INFINITY;
      if (isWanted) this.partitions.push(partition);
    }
    this.bits = partitionBits(this.partitions);
  }
}
