import { ApiError } from '../../base/errors.ts';
import { type Collection, records, type Transaction } from '../../storage/contract/collection.ts';
import type { StoreName } from '../../storage/contract/database.ts';
import type { Store } from '../../storage/contract/store.ts';
import { AUDIT_KEY, auditLog } from '../audit/audit.ts';

/** A user who was removed, as a `Forgetter` gets them. */
export interface RemovedUser {
  readonly name: string;
  readonly subject: string;
  /**
   * Writes to each record the change that `changeOf` gives, if it gives one. `changeOf` must be pure.
   * `alongWith` runs in the transaction of each change.
   */
  rewrite<Value, Change>(
    collection: Collection<Value, Change>,
    changeOf: (value: Value) => NoInfer<Change> | undefined,
    alongWith?: (transaction: Transaction, key: string, before: Value) => void,
  ): Promise<void>;
}

/** Takes a removed user out of some records of one store. It may run again, after a crash or a restore. */
export interface Forgetter {
  readonly store: StoreName;
  forget(user: RemovedUser): Promise<void>;
}

/** By the user's id, their name. */
const removedUsers = records<string>('removed-users', { inVault: true });
/** By the user's id. Each store has its own, so a restore that brings a user's grants back takes the mark away. */
export const FORGOTTEN = {
  data: records<true>('users-forgotten-in-data'),
  vault: records<true>('users-forgotten-in-vault', { inVault: true }),
};
/** The mark, among those of the vault, that removals which only the audit log knew of have been noted. */
export const AUDIT_READ = 'audit';

/** What stands in a record for the name of a removed user. No user can have it. */
export function formerName(name: string): string {
  return `${name} (removed)`;
}

/** What stands in a record for the subject of a removed user. Nobody carries it. */
export function formerSubject(name: string): string {
  return `removed:${name}`;
}

export function noteRemoval(transaction: Transaction, { id, name }: { id: string; name: string }): void {
  transaction.write(removedUsers, id, name);
}

/** Records name users by name, so a name is given out again only once no record holds it. */
export class Removals {
  readonly #stores: Record<StoreName, Store>;
  readonly #isTaken: (name: string) => boolean;
  readonly #forgetters: Forgetter[] = [];
  #finished: Promise<unknown> = Promise.resolve();

  constructor(stores: Record<StoreName, Store>, isTaken: (name: string) => boolean) {
    this.#stores = stores;
    this.#isTaken = isTaken;
  }

  add(forgetter: Forgetter): void {
    this.#forgetters.push(forgetter);
  }

  finish(): Promise<void> {
    const finished = this.#finished.then(async () => {
      for (const [id, name] of [...this.#stores.vault.all(removedUsers)]) {
        for (const store of ['vault', 'data'] as const) await this.#forget(store, id, name);
      }
    });
    this.#finished = finished.catch(() => undefined);
    return finished;
  }

  /** Resolves once nothing is left of an earlier user of this name. */
  async freeName(name: string): Promise<void> {
    if (this.#isTaken(name)) return;
    await this.#noteAuditedRemovals();
    await this.finish();
  }

  /** Throws if a user of this name was removed since `freeName`. */
  requireFree(transaction: Transaction, name: string): void {
    for (const [id, removed] of this.#stores.vault.all(removedUsers)) {
      if (removed !== name || transaction.get(FORGOTTEN.vault, id)) continue;
      throw new ApiError(409, 'access:user.conflict', `The user "${name}" is being removed. Try again.`);
    }
  }

  async #forget(storeName: StoreName, id: string, name: string): Promise<void> {
    const [store, marks] = [this.#stores[storeName], FORGOTTEN[storeName]];
    if (store.get(marks, id)) return;
    const rewrite: RemovedUser['rewrite'] = async (collection, changeOf, alongWith) => {
      for await (const page of store.scan(collection)) {
        const keys = page.filter(({ value }) => changeOf(value) !== undefined).map(({ key }) => key);
        if (keys.length === 0) continue;
        await store.transact((transaction) => {
          // Another server has finished, so the name may be a new user's by now.
          if (transaction.get(marks, id)) return;
          for (const key of keys) {
            const value = transaction.get(collection, key);
            const change = value === undefined ? undefined : changeOf(value);
            if (value === undefined || change === undefined) continue;
            transaction.write(collection, key, change);
            alongWith?.(transaction, key, value);
          }
        });
      }
    };
    for (const forgetter of this.#forgetters)
      if (forgetter.store === storeName) await forgetter.forget({ name, subject: `local:${name}`, rewrite });
    await store.transact((transaction) => transaction.write(marks, id, true));
  }

  /** Version 1 kept no record of a removal besides its audit entry. */
  async #noteAuditedRemovals(): Promise<void> {
    const { vault } = this.#stores;
    if (vault.get(FORGOTTEN.vault, AUDIT_READ)) return;
    const names = new Set<string>();
    for await (const { change } of vault.trail(auditLog, AUDIT_KEY))
      if (change.action === 'user.remove' && change.target) names.add(change.target);
    await vault.transact((transaction) => {
      if (transaction.get(FORGOTTEN.vault, AUDIT_READ)) return;
      for (const name of names)
        if (!this.#isTaken(name)) noteRemoval(transaction, { id: `audit:${name}`, name });
      transaction.write(FORGOTTEN.vault, AUDIT_READ, true);
    });
  }
}
