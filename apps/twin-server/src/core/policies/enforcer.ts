import { namespaceOf } from '../../base/ids/ids.ts';
import { own } from '../../base/json/json.ts';
import { stringifyJson, stringifyStored } from '../../base/json/text.ts';
import { clock } from '../../base/time/clock.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { type Actor, isReadOnly } from '../entities/actor.ts';
import { Pool } from './pool.ts';
import { type Policy, type PolicyEntry, policies } from './record.ts';
import { appliesTo, resolveEntries } from './resolve.ts';
import { Rights } from './rights.ts';

function isSame(left: Actor, right: Actor): boolean {
  return (
    left === right ||
    (isReadOnly(left) === isReadOnly(right) &&
      left.subjects.length === right.subjects.length &&
      left.subjects.every((subject, index) => subject === right.subjects[index]))
  );
}

/** Evaluates a list of entries, until one of their subjects expires. */
class Enforcer {
  readonly #entries: readonly PolicyEntry[];
  /** The things that entries single out. Undefined if every entry holds for every thing. */
  readonly #singledOut: ReadonlySet<string> | undefined;
  readonly #compiledAt = clock.now();
  readonly #nextExpiry: number = Number.POSITIVE_INFINITY;
  readonly #known = new Map<string, { actor: Actor; rights: Rights }>();

  constructor(entries: readonly PolicyEntry[]) {
    this.#entries = entries;
    if (this.#entries.some((entry) => entry.namespaces?.length || entry.things)) {
      this.#singledOut = new Set(this.#entries.flatMap((entry) => entry.things ?? []));
    }
    for (const { expiry } of this.#entries.flatMap((entry) => Object.values(entry.subjects))) {
      const at = expiry === undefined ? 0 : Date.parse(expiry);
      if (at > this.#compiledAt) this.#nextExpiry = Math.min(this.#nextExpiry, at);
    }
  }

  get isCurrent(): boolean {
    return this.#nextExpiry === Number.POSITIVE_INFINITY || clock.now() < this.#nextExpiry;
  }

  /** `entityId` names the thing or policy at stake, since an entry may be limited to some of them. */
  rights(actor: Actor, entityId: string): Rights {
    const key = this.#singledOut
      ? `${this.#singledOut.has(entityId) ? entityId : namespaceOf(entityId)}/${actor.subject}`
      : actor.subject;
    const known = this.#known.get(key);
    if (known !== undefined && isSame(known.actor, actor)) return known.rights;
    const held = this.#entries.filter(
      (entry) => appliesTo(entry, entityId) && this.#endIn(entry, actor) > this.#compiledAt,
    );
    const end = held.reduce((first, entry) => Math.min(first, this.#endIn(entry, actor)), Infinity);
    const grants = held.map((entry) => entry.resources);
    const rights = new Rights(grants, isReadOnly(actor), Number.isFinite(end) ? end : undefined);
    this.#known.set(key, { actor, rights });
    return rights;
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

export function deviceSubject(thingId: string): string {
  return `device:${thingId}`;
}

/**
 * Stands for the device whose thing has the policy's id, which makes the policies of a fleet equal so
 * that they share an enforcer. No policy can name this subject itself, since it has no colon.
 */
const NAMESAKE: Actor = { subject: 'namesake', subjects: ['namesake'] };

interface Compiled {
  readonly enforcer: Enforcer;
  readonly imported: readonly [id: string, policy: Policy | undefined][];
}

const compiled = new WeakMap<Policy, Compiled>();
const enforcers = new Pool<Enforcer>();

function compile(policy: Policy, reader: Reader): Compiled {
  const imported: [string, Policy | undefined][] = [];
  const resolved = resolveEntries(policy, (id) => {
    const found = findPolicy(reader, id);
    imported.push([id, found]);
    return found;
  });
  const device = deviceSubject(policy.policyId);
  const entries: PolicyEntry[] = [];
  let content = '';
  for (const entry of resolved.values()) {
    const renamed = Object.hasOwn(entry.subjects, device) ? withNamesake(entry, device) : undefined;
    entries.push(renamed ?? entry);
    content += renamed ? stringifyJson(renamed) : stringifyStored(entry);
  }
  const enforcer = enforcers.share(
    content,
    () => new Enforcer(entries),
    ({ isCurrent }) => isCurrent,
  );
  return { enforcer, imported };
}

function withNamesake(entry: PolicyEntry, device: string): PolicyEntry {
  const subjects: PolicyEntry['subjects'] = {};
  for (const [id, subject] of Object.entries(entry.subjects)) {
    subjects[id === device ? NAMESAKE.subject : id] = subject;
  }
  return { ...entry, subjects };
}

function isCurrent({ enforcer, imported }: Compiled, reader: Reader): boolean {
  for (const [id, policy] of imported) if (findPolicy(reader, id) !== policy) return false;
  return enforcer.isCurrent;
}

/** Compiled once, and again when a policy that it imports changes or a subject expires. */
export function enforcerOf(policy: Policy, reader: Reader): Enforcer {
  let known = compiled.get(policy);
  if (known === undefined || !isCurrent(known, reader)) {
    known = compile(policy, reader);
    compiled.set(policy, known);
  }
  return known.enforcer;
}

/** What the policy `policyId` lets `actor` do to the thing or policy `entityId`, at this moment. */
export function rightsUnder(reader: Reader, actor: Actor, policyId: string, entityId: string): Rights {
  const policy = findPolicy(reader, policyId);
  return policy === undefined ? Rights.NONE : enforcerOf(policy, reader).rights(actor, entityId);
}

/** What the policy `policyId` lets a thing's own device do to it. */
export function deviceRights(reader: Reader, policyId: string, thingId: string): Rights {
  if (policyId === thingId) return rightsUnder(reader, NAMESAKE, policyId, thingId);
  const subject = deviceSubject(thingId);
  return rightsUnder(reader, { subject, subjects: [subject] }, policyId, thingId);
}
