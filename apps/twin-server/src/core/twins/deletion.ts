import type { Store, Transaction } from '../../storage/contract/collection.ts';
import { chargeChange } from '../entities/quota.ts';
import { policies } from '../policies/record.ts';
import { findThing, things } from './record.ts';

type Preparation = (thingId: string, subject: string) => Promise<unknown>;
type CleanUp = (transaction: Transaction, thingId: string) => void;

/** The one path by which a thing goes, with all that belongs to it. A later thing of its id inherits nothing. */
export class Deletion {
  readonly #data: Store;
  readonly #preparations: Preparation[] = [];
  readonly #cleanUps: CleanUp[] = [];

  constructor(data: Store) {
    this.#data = data;
  }

  /** For the vault, which no transaction on twins can reach. The thing stays if `step` fails. */
  before(step: Preparation): void {
    this.#preparations.push(step);
  }

  /** `step` removes records about the thing, in the transaction that deletes it. */
  alongWith(step: CleanUp): void {
    this.#cleanUps.push(step);
  }

  async prepare(thingId: string, subject: string): Promise<void> {
    for (const step of this.#preparations) await step(thingId, subject);
  }

  cleanUp(transaction: Transaction, thingId: string): void {
    for (const step of this.#cleanUps) step(transaction, thingId);
  }

  /** Removes a device that the server made itself, with no policy check. */
  async remove(thingId: string, subject: string, { keepsPolicy = false } = {}): Promise<void> {
    await this.prepare(thingId, subject);
    await this.#data.transact((transaction) =>
      this.removeTwin(transaction, thingId, subject, { keepsPolicy }),
    );
  }

  /** Deletes a thing that has no key, and the policy that was made with it. */
  removeTwin(transaction: Transaction, thingId: string, subject: string, { keepsPolicy = false } = {}): void {
    const twin = findThing(transaction, thingId);
    if (!twin) return;
    const at = transaction.now;
    transaction.write(things, thingId, { op: 'delete', path: [], at, cause: { subject } });
    chargeChange(transaction, 'thing', thingId, null);
    this.cleanUp(transaction, thingId);
    if (!keepsPolicy && transaction.get(policies, thingId)?.created === twin.created) {
      transaction.write(policies, thingId, { op: 'set', at, policy: null });
      chargeChange(transaction, 'policy', thingId, null);
    }
  }
}
