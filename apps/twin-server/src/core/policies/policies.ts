import type { Store } from '../../storage/contract/collection.ts';
import type { DittoCommand, Outcome } from '../entities/command.ts';
import { asksForThePast, historyNotFound, pastRecord } from '../entities/revisions.ts';
import type { Shares } from '../identity/shares.ts';
import { enforcerOf } from './enforcer.ts';
import { policyNotFound } from './errors.ts';
import { readPolicy } from './read.ts';
import { policies } from './record.ts';
import { Target } from './resources.ts';
import { writePolicy } from './write.ts';

/** Ditto's commands on policies. */
export class Policies {
  readonly #store: Store;
  readonly #shares: Shares;

  constructor(store: Store, shares: Shares) {
    this.#shares = shares;
    this.#store = store;
  }

  async execute(command: DittoCommand): Promise<Outcome> {
    const store = this.#store;
    const { actor, id, headers } = command;
    const target = new Target(command);
    if (command.method !== 'GET')
      return store.transact((transaction) =>
        this.#shares.timed(actor.subject, () => writePolicy(transaction, target)),
      );

    const isPast = asksForThePast(headers);
    const past = isPast ? await pastRecord(store, policies, id, headers) : undefined;
    return store.readFast((reader) => {
      const current = reader.get(policies, id);
      if (!current?.policy) throw policyNotFound(id);
      const rights = enforcerOf(current.policy, reader).rights(actor, id);
      if (!target.scope(rights, 'READ').any) throw target.notFound();
      const wanted = isPast ? past : current;
      // Readers of this policy may not see the revisions of a deleted one with the same id.
      if (!wanted?.policy || wanted.created !== current.created) throw historyNotFound('policies:policy', id);
      return readPolicy(reader, target, wanted.policy, wanted, rights);
    });
  }
}
