import { clock } from '../../base/time/clock.ts';
import type { Store } from '../../storage/contract/collection.ts';
import type { Actor } from '../entities/actor.ts';
import { type PolicyRecord, policies } from '../policies/record.ts';
import type { Scope } from '../policies/scope.ts';
import type { Guard } from '../twins/guard.ts';
import { isLive, type LiveThing, things } from '../twins/record.ts';
import { Slices } from './slices.ts';

/** Past this many changed policies, learning all answers again is cheaper than doubting some in each scan. */
const MAX_DOUBTED = 2_000;

const NOBODY: Actor = { subject: '', subjects: [] };

type Visitor = (record: LiveThing, readable: Scope) => void;

/** The guard's answers for one actor and every thing. Most things get the same one. */
interface Answers {
  readonly usual: Scope;
  readonly exceptions: ReadonlyMap<string, Scope>;
  /** When time-limited access will change one of them. */
  readonly until: number;
}

class Memory {
  readonly answers = new WeakMap<Actor, Answers>();
  /** Policies that have changed or gained a thing. For their things, the guard is asked each time. */
  readonly doubted = new Set<string>();
}

/**
 * Walks the things that an actor may see. With a policy for each device, asking the guard costs more
 * than all the rest of a search, so its answers are kept until something that they rest on changes.
 */
export class Visibility {
  readonly #data: Store;
  readonly #guard: Guard;
  readonly #slices = new Slices();
  /** Policies that others import, or once did. A change to one can bear on any thing. */
  readonly #imported = new Set<string>();
  #memory = new Memory();

  constructor(data: Store, guard: Guard) {
    this.#data = data;
    this.#guard = guard;
    for (const record of data.all(policies).values()) this.#noteImports(record);
    data.watch(policies, ({ key, after }) => {
      this.#noteImports(after);
      this.#doubt(key);
      if (this.#imported.has(key)) this.#memory = new Memory();
    });
    data.watch(things, ({ before, after }) => {
      const policyId = after?.thing?.policyId;
      if (policyId !== undefined && policyId !== before?.thing?.policyId) this.#doubt(policyId);
    });
  }

  /** `readable` is the part of the thing that the actor may read, and is never empty. */
  async forEach(actor: Actor, visit: Visitor): Promise<void> {
    const memory = this.#memory;
    const answers = memory.answers.get(actor);
    if (answers === undefined || hasLapsed(answers)) return this.#learn(actor, visit);
    const { usual, exceptions } = answers;
    await this.#slices.forEach(this.#data.all(things).values(), (record) => {
      if (!isLive(record)) return;
      const { thingId, policyId } = record.thing;
      const isDoubted = memory.doubted.size > 0 && memory.doubted.has(policyId);
      let scope = usual;
      if (isDoubted || memory !== this.#memory || hasLapsed(answers)) {
        scope = this.#guard.rights(actor, record).readThing;
      } else if (exceptions.size > 0) scope = exceptions.get(thingId) ?? usual;
      if (scope.any) visit(record, scope);
    });
  }

  /** Has every policy compiled, in slices, which would otherwise fall to the first search after a start. */
  warmUp(): Promise<void> {
    return this.#learn(NOBODY, () => undefined);
  }

  async #learn(actor: Actor, visit: Visitor): Promise<void> {
    const memory = this.#memory;
    const idsByScope = new Map<Scope, string[]>();
    let until = Number.POSITIVE_INFINITY;
    await this.#slices.forEach(this.#data.all(things).values(), (record) => {
      if (!isLive(record)) return;
      const { readThing: scope, until: end } = this.#guard.rights(actor, record);
      until = Math.min(until, end ?? until);
      const { thingId } = record.thing;
      if (idsByScope.get(scope)?.push(thingId) === undefined) idsByScope.set(scope, [thingId]);
      if (scope.any) visit(record, scope);
    });
    const [commonest, ...others] = [...idsByScope].sort(([, left], [, right]) => right.length - left.length);
    if (commonest === undefined) return;
    const exceptions = new Map(others.flatMap(([scope, ids]) => ids.map((id) => [id, scope] as const)));
    memory.answers.set(actor, { usual: commonest[0], exceptions, until });
  }

  #noteImports(record: PolicyRecord | undefined): void {
    for (const id in record?.policy?.imports) this.#imported.add(id);
  }

  #doubt(policyId: string): void {
    if (this.#memory.doubted.add(policyId).size > MAX_DOUBTED) this.#memory = new Memory();
  }
}

function hasLapsed({ until }: Answers): boolean {
  return until !== Number.POSITIVE_INFINITY && clock.now() >= until;
}
