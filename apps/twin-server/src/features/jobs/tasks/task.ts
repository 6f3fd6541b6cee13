import type { ChangeKind } from '../../../core/changes/kind.ts';
import type { Principal } from '../../../core/identity/principal.ts';
import type { Reader, Transaction } from '../../../storage/contract/collection.ts';
import type { Item } from '../record.ts';

/** Runs in the transaction that stores the item it returns. It may throw an `ApiError`, before it writes. */
export type Step = (transaction: Transaction) => Item;

/**
 * What one kind of job does to a device. `start` and `withdraw` first do what cannot be part of the job's
 * own transaction. A crash may repeat that, so doing it twice must do no harm.
 */
export interface Task {
  /** Changes that may move an item on, each told as the id of its thing. */
  readonly follows: readonly ChangeKind<string>[];
  /** Whoever may read this resource of a thing may read what was asked of its device, and the reply. */
  readonly resource: string;
  /** How many items may start together, if a whole page would hold up other work. */
  readonly atOnce?: number;
  /** How many may be written together, for the same reason. */
  readonly perTransaction?: number;
  start(actor: Principal, item: Item): Promise<Step>;
  /** How an item that has started stands now, from the records that it concerns. */
  check(reader: Reader, item: Item): Item;
  /** Takes back what the device has not done yet. */
  withdraw?(actor: Principal, item: Item): Promise<Step>;
}

export const DELETED = 'The thing was deleted.';
export const REVOKED = 'The device is revoked.';

/** A device that is online may have heard a request just before it was taken back. */
export function withdrawn(thingId: string, wasOnline: boolean): Item {
  return wasOnline
    ? { thingId, state: 'unknown', reason: 'Cancelled while the device was online. It may have done it.' }
    : { thingId, state: 'expired', reason: 'Cancelled before the device heard of it.' };
}
