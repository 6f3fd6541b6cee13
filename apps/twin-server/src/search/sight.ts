import type { Actor } from '../policies/enforcer.ts';
import type { Guard } from '../policies/guard.ts';
import { policies } from '../policies/record.ts';
import type { Scope } from '../policies/scope.ts';
import type { Store } from '../store/collection.ts';
import { isLive, type LiveThing, things } from '../things/record.ts';
import { Slices } from './slices.ts';

/** The guard's answers for one actor and every thing. Most things get the same one. */
interface Answers {
  readonly usual: Scope;
  readonly exceptions: ReadonlyMap<string, Scope>;
  readonly generation: number;
  /** When time-limited access will change one of them. */
  readonly until: number;
}

/**
 * Walks the things that an actor may see. With a policy for each device, asking the guard costs more
 * than all the rest of a search, so its answers are kept until anything that they rest on changes.
 */
export class Sight {
  readonly #data: Store;
  readonly #guard: Guard;
  readonly #slices = new Slices();
  readonly #answers = new WeakMap<Actor, Answers>();
  #generation = 0;

  constructor(data: Store, guard: Guard) {
    this.#data = data;
    this.#guard = guard;
    data.watch(policies, () => this.#generation++);
    data.watch(things, ({ before, after }) => {
      if (before?.thing?.policyId !== after?.thing?.policyId) this.#generation++;
    });
  }

  /** `readable` is the part of the thing that the actor may read, and is never empty. */
  async forEach(actor: Actor, visit: (record: LiveThing, readable: Scope) => void): Promise<void> {
    const answers = this.#answers.get(actor);
    if (answers === undefined || !this.#hold(answers)) return this.#learn(actor, visit);
    const { usual, exceptions } = answers;
    await this.#slices.forEach(this.#data.all(things).values(), (record) => {
      if (!isLive(record)) return;
      let scope = usual;
      if (!this.#hold(answers)) scope = this.#guard.rights(actor, record).readThing;
      else if (exceptions.size > 0) scope = exceptions.get(record.thing.thingId) ?? usual;
      if (scope.any) visit(record, scope);
    });
  }

  #hold({ generation, until }: Answers): boolean {
    return generation === this.#generation && (until === Number.POSITIVE_INFINITY || Date.now() < until);
  }

  async #learn(actor: Actor, visit: (record: LiveThing, readable: Scope) => void): Promise<void> {
    const generation = this.#generation;
    const idsByScope = new Map<Scope, string[]>();
    let until = Number.POSITIVE_INFINITY;
    await this.#slices.forEach(this.#data.all(things).values(), (record) => {
      if (!isLive(record)) return;
      // In this order, so that an expiry between the two calls cannot be missed.
      until = Math.min(until, this.#guard.expiryOf(actor, record) ?? until);
      const scope = this.#guard.rights(actor, record).readThing;
      const { thingId } = record.thing;
      if (idsByScope.get(scope)?.push(thingId) === undefined) idsByScope.set(scope, [thingId]);
      if (scope.any) visit(record, scope);
    });
    const [commonest, ...others] = [...idsByScope].sort(([, left], [, right]) => right.length - left.length);
    if (commonest === undefined) return;
    const exceptions = new Map(others.flatMap(([scope, ids]) => ids.map((id) => [id, scope] as const)));
    this.#answers.set(actor, { usual: commonest[0], exceptions, generation, until });
  }
}
