import type { Transaction } from './collection.ts';

export { PARTITION_COUNT } from './partitions.ts';

/** A kind of message between servers. Delivery is best effort, and the payload is JSON. */
export interface Channel<Payload> {
  readonly name: string;
  /** Never set; it carries the payload's type. */
  readonly payload?: Payload;
}

/** This server's place among those that share a database. A lone server owns everything. */
export interface Cluster {
  readonly partitions: ReadonlySet<number>;
  /** Set after a pause in which others may have taken over. It resolves once `partitions` has been checked. */
  readonly doubt?: Promise<void> | undefined;
  /** How long a reading may wait for others to be committed with. */
  readonly gatherMs: number;
  /** Calls `listener` after each change of `partitions`. */
  onHandover(listener: (gained: number[], lost: number[]) => void): void;
  /** Throws unless this server still owns `partition`, and keeps the transaction from committing if it loses it first. */
  fence(transaction: Transaction, partition: number): void;
  /** True on one server at a time, for jobs such as schedules, alerts and compaction. */
  readonly leads: boolean;
  /** Reaches the subscribers of every server, this one included. */
  publish<Payload>(channel: Channel<Payload>, payload: Payload): void;
  subscribe<Payload>(channel: Channel<Payload>, listener: (payload: Payload) => void): () => void;
}
