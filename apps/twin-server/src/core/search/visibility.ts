import { clock } from '../../base/time/clock.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { ChangeFeed } from '../changes/feed.ts';
import { changesOf } from '../changes/kind.ts';
import type { Actor } from '../entities/actor.ts';
import { policies } from '../policies/record.ts';
import { Scope } from '../policies/scope.ts';
import { thingEdits } from '../twins/changes.ts';
import { Guard } from '../twins/guard.ts';
import type { LiveThing } from '../twins/record.ts';

/** Past this many changed policies, learning all answers again is cheaper than doubting some in each scan. */
const MAX_DOUBTED = 2_000;
const MAX_EXCEPTIONS = 100_000;

/** The guard's answers for one actor and every thing. Most things get the same one. */
class Answers {
  usual: Scope | undefined;
  readonly exceptions = new Map<string, Scope>();
  /** When time-limited access will change one of them. */
  until = Number.POSITIVE_INFINITY;

  get hasLapsed(): boolean {
    return this.until !== Number.POSITIVE_INFINITY && clock.now() >= this.until;
  }

  /** The first things decide what is usual. */
  add(records: readonly LiveThing[], scopes: readonly Scope[]): void {
    const isAll = scopes.filter(({ all }) => all).length > scopes.length / 2;
    this.usual ??= isAll ? Scope.ALL : scopes[scopes.length >> 1];
    for (const [index, scope] of scopes.entries()) {
      if (scope !== this.usual && this.exceptions.size <= MAX_EXCEPTIONS)
        this.exceptions.set(records[index]?.thing.thingId ?? '', scope);
    }
  }
}

class Memory {
  readonly answers = new WeakMap<Actor, Answers>();
  /** Policies that have changed or gained a thing. For their things, the guard is asked each time. */
  readonly doubted = new Set<string>();
  /** Policies that the answers' policies import. A change to one can bear on any thing. */
  readonly imported = new Set<string>();
}

/** What one walk through the things finds that its actor may read. */
export interface Sight {
  /** It may run again, as the work of `Store.read` may. */
  scopesOf(reader: Reader, records: readonly LiveThing[]): Scope[];
  /** Takes the outcome of `scopesOf`. */
  note(records: readonly LiveThing[], scopes: readonly Scope[]): void;
  /** Says that every thing has been noted. */
  complete(): void;
}

/**
 * With a policy for each device, asking the guard costs more than all the rest of a search. So the
 * answers of a walk through all things are kept until something that they rest on changes.
 */
export class Visibility {
  #memory = new Memory();

  constructor(changes: ChangeFeed) {
    changes.follow(changesOf(policies), 'all', ({ key }) => {
      if (this.#memory.imported.has(key)) this.#memory = new Memory();
      else this.#doubt(key);
    });
    changes.follow(thingEdits, 'all', ({ before, after }) => {
      const policyId = after?.thing?.policyId;
      if (policyId !== undefined && policyId !== before?.thing?.policyId) this.#doubt(policyId);
    });
  }

  sightOf(actor: Actor): Sight {
    const memory = this.#memory;
    const known = memory.answers.get(actor);
    return known && !known.hasLapsed ? this.#recalling(actor, memory, known) : learning(actor, memory);
  }

  #recalling(actor: Actor, memory: Memory, answers: Answers): Sight {
    const { usual = Scope.NONE, exceptions } = answers;
    const { doubted } = memory;
    return {
      scopesOf: (reader, records) => {
        const guard = new Guard(reader);
        const isStale = memory !== this.#memory || answers.hasLapsed;
        return records.map((record) => {
          if (isStale || (doubted.size > 0 && doubted.has(record.thing.policyId)))
            return guard.rights(actor, record).readThing;
          return exceptions.size > 0 ? (exceptions.get(record.thing.thingId) ?? usual) : usual;
        });
      },
      note: () => undefined,
      complete: () => undefined,
    };
  }

  #doubt(policyId: string): void {
    if (this.#memory.doubted.add(policyId).size > MAX_DOUBTED) this.#memory = new Memory();
  }
}

function learning(actor: Actor, memory: Memory): Sight {
  const answers = new Answers();
  return {
    scopesOf(reader, records) {
      let ownPolicy = '';
      const guard = new Guard({
        get(collection, key) {
          if (key !== ownPolicy) memory.imported.add(key);
          return reader.get(collection, key);
        },
        prefetch: (collection, keys) => reader.prefetch(collection, keys),
      });
      return records.map((record) => {
        ownPolicy = record.thing.policyId;
        const { readThing, until = answers.until } = guard.rights(actor, record);
        answers.until = Math.min(answers.until, until);
        return readThing;
      });
    },
    note: (records, scopes) => answers.add(records, scopes),
    complete() {
      if (answers.exceptions.size <= MAX_EXCEPTIONS) memory.answers.set(actor, answers);
    },
  };
}
