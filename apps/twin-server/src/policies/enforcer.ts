import { own } from '../json/json.ts';
import type { Reader } from '../store/collection.ts';
import { namespaceOf } from '../things/ids.ts';
import { type Policy, type PolicyEntry, policies } from './record.ts';
import { appliesTo, resolveEntries } from './resolve.ts';
import { Rights } from './rights.ts';

/** Whoever acts: a user's `Principal`, or a device. */
export interface Actor {
  readonly subject: string;
  /** All that policies are matched against, `subject` included. */
  readonly subjects: readonly string[];
  /** A viewer never writes, whatever a policy grants. */
  readonly role?: string;
}

function isSame(left: Actor, right: Actor): boolean {
  return (
    left === right ||
    (left.role === right.role &&
      left.subjects.length === right.subjects.length &&
      left.subjects.every((subject, index) => subject === right.subjects[index]))
  );
}

/** A policy with its imports resolved, good until one of them changes or a subject expires. */
export class Enforcer {
  readonly #entries: PolicyEntry[];
  readonly #imported: [id: string, policy: Policy | undefined][] = [];
  /** The things that entries single out. Undefined if every entry holds for every thing. */
  readonly #singledOut: ReadonlySet<string> | undefined;
  readonly #compiledAt = Date.now();
  readonly #nextExpiry: number = Number.POSITIVE_INFINITY;
  readonly #known = new Map<string, { actor: Actor; rights: Rights }>();

  constructor(policy: Policy, reader: Reader) {
    const entries = resolveEntries(policy, (id) => {
      const imported = findPolicy(reader, id);
      this.#imported.push([id, imported]);
      return imported;
    });
    this.#entries = [...entries.values()];
    if (this.#entries.some((entry) => entry.namespaces?.length || entry.things)) {
      this.#singledOut = new Set(this.#entries.flatMap((entry) => entry.things ?? []));
    }
    for (const { expiry } of this.#entries.flatMap((entry) => Object.values(entry.subjects))) {
      const at = expiry === undefined ? 0 : Date.parse(expiry);
      if (at > this.#compiledAt) this.#nextExpiry = Math.min(this.#nextExpiry, at);
    }
  }

  isCurrent(reader: Reader): boolean {
    if (this.#nextExpiry !== Number.POSITIVE_INFINITY && Date.now() >= this.#nextExpiry) return false;
    for (const [id, policy] of this.#imported) if (findPolicy(reader, id) !== policy) return false;
    return true;
  }

  /** `entityId` names the thing or policy at stake, since an entry may be limited to some of them. */
  rights(actor: Actor, entityId: string): Rights {
    const key = this.#singledOut
      ? `${this.#singledOut.has(entityId) ? entityId : namespaceOf(entityId)}/${actor.subject}`
      : actor.subject;
    const known = this.#known.get(key);
    if (known !== undefined && isSame(known.actor, actor)) return known.rights;
    const grants = this.#entries
      .filter((entry) => appliesTo(entry, entityId) && this.#endIn(entry, actor) > this.#compiledAt)
      .map((entry) => entry.resources);
    const rights = Rights.of(grants, actor.role === 'viewer');
    this.#known.set(key, { actor, rights });
    return rights;
  }

  /** When the first of the actor's time-limited entries ends, if it has any. */
  expiryOf(actor: Actor, entityId: string): number | undefined {
    if (this.#nextExpiry === Number.POSITIVE_INFINITY) return undefined;
    const ends = this.#entries
      .filter((entry) => appliesTo(entry, entityId))
      .map((entry) => this.#endIn(entry, actor));
    const first = ends.reduce(
      (a, b) => (b > this.#compiledAt ? Math.min(a, b) : a),
      Number.POSITIVE_INFINITY,
    );
    return Number.isFinite(first) ? first : undefined;
  }

  /** Until when an entry names the actor: 0 for never, infinity for always. */
  #endIn(entry: PolicyEntry, actor: Actor): number {
    const ends = actor.subjects.map((id) => {
      const subject = own(entry.subjects, id);
      if (subject === undefined) return 0;
      return subject.expiry === undefined ? Number.POSITIVE_INFINITY : Date.parse(subject.expiry);
    });
    return Math.max(...ends);
  }
}

export function findPolicy(reader: Reader, policyId: string): Policy | undefined {
  return reader.get(policies, policyId)?.policy ?? undefined;
}

const enforcers = new WeakMap<Policy, Enforcer>();

export function enforcerOf(policy: Policy, reader: Reader): Enforcer {
  let enforcer = enforcers.get(policy);
  if (!enforcer?.isCurrent(reader)) {
    enforcer = new Enforcer(policy, reader);
    enforcers.set(policy, enforcer);
  }
  return enforcer;
}

/** What the policy `policyId` lets `actor` do to the thing or policy `entityId`, at this moment. */
export function rightsUnder(reader: Reader, actor: Actor, policyId: string, entityId: string): Rights {
  const policy = findPolicy(reader, policyId);
  return policy === undefined ? Rights.NONE : enforcerOf(policy, reader).rights(actor, entityId);
}
