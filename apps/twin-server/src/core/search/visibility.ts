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

/** Things under a changed policy are checked one by one. Past this many policies, the cache is rebuilt instead. */
const MAX_CHANGED_POLICIES = 2_000;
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

class Cache {
  /** Until a walk begins to fill it, no change can make it wrong. */
  isUsed = false;
  readonly answers = new WeakMap<Actor, Answers>();
  /** Policies that have changed or gained a thing. For their things, the guard is asked each time. */
  readonly changed = new Set<string>();
  /** Policies that the answers' policies import. A change to one can bear on any thing. */
  readonly imported = new Set<string>();
}

/** Tells one walk through the things what its actor may read of each. */
export interface ReadCheck {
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
  #cache = new Cache();

  constructor(changes: ChangeFeed) {
    changes.follow(changesOf(policies), 'all', ({ key }) => {
      if (this.#cache.imported.has(key)) this.#cache = new Cache();
      else this.#noteChanged(key);
    });
    changes.follow(thingEdits, 'all', ({ before, after }) => {
      const policyId = after?.thing?.policyId;
      if (policyId !== undefined && policyId !== before?.thing?.policyId) this.#noteChanged(policyId);
    });
  }

  readCheckFor(actor: Actor): ReadCheck {
    const cache = this.#cache;
    const known = cache.answers.get(actor);
    return known && !known.hasLapsed ? this.#fromCache(actor, cache, known) : fillingCache(actor, cache);
  }

  #fromCache(actor: Actor, cache: Cache, answers: Answers): ReadCheck {
    const { usual = Scope.NONE, exceptions } = answers;
    const { changed } = cache;
    return {
      scopesOf: (reader, records) => {
        const guard = new Guard(reader);
        const isStale = cache !== this.#cache || answers.hasLapsed;
        return records.map((record) => {
          if (isStale || (changed.size > 0 && changed.has(record.thing.policyId)))
            return guard.rights(actor, record).readThing;
          return exceptions.size > 0 ? (exceptions.get(record.thing.thingId) ?? usual) : usual;
        });
      },
      note: () => undefined,
      complete: () => undefined,
    };
  }

  #noteChanged(policyId: string): void {
    const { isUsed, changed } = this.#cache;
    if (isUsed && changed.add(policyId).size > MAX_CHANGED_POLICIES) this.#cache = new Cache();
  }
}

function fillingCache(actor: Actor, cache: Cache): ReadCheck {
  const answers = new Answers();
  cache.isUsed = true;
  return {
    scopesOf(reader, records) {
      let ownPolicy = '';
      const guard = new Guard({
        get(collection, key) {
          if (key !== ownPolicy) cache.imported.add(key);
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
      if (answers.exceptions.size <= MAX_EXCEPTIONS) cache.answers.set(actor, answers);
    },
  };
}
