import { namespaceOf } from '../../base/ids/ids.ts';
import { own } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { Pool, serialOf } from '../../base/pool.ts';
import { clock } from '../../base/time/clock.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { type Actor, isReadOnly } from '../entities/actor.ts';
import { type Policy, type PolicyEntry, policies } from './record.ts';
import { appliesTo, asSet, type ResolvedEntry, resolve } from './resolve.ts';
import { Rights } from './rights.ts';
import { RuleSet } from './rules.ts';

function isSame(left: Actor, right: Actor): boolean {
  return (
    left === right ||
    (isReadOnly(left) === isReadOnly(right) &&
      left.subjects.length === right.subjects.length &&
      left.subjects.every((subject, index) => subject === right.subjects[index]))
  );
}

/** Evaluates the entries in force: a policy's own, and those of each import. */
class Enforcer {
  readonly #origins: readonly (readonly ResolvedEntry[])[];
  /** The subject that `NAMESAKE` stands for, where an imported entry names it. */
  readonly #device: string | undefined;
  /** The things that entries single out. Undefined if every entry holds for every thing. */
  readonly #singledOut: readonly ReadonlySet<string>[] | undefined;
  readonly #known = new Map<string, { actor: Actor; rights: Rights }>();

  constructor(origins: readonly (readonly ResolvedEntry[])[], device: string | undefined) {
    this.#origins = origins;
    this.#device = device;
    const limited = origins.flat().filter((entry) => entry.namespaces?.length || entry.things);
    if (limited.length > 0)
      this.#singledOut = limited.flatMap(({ things }) => (things ? [asSet(things)] : []));
  }

  /** `entityId` names the thing or policy at stake, since an entry may be limited to some of them. */
  rights(actor: Actor, entityId: string): Rights {
    const key = this.#singledOut
      ? `${this.#singledOut.some((things) => things.has(entityId)) ? entityId : namespaceOf(entityId)}/${actor.subject}`
      : actor.subject;
    const known = this.#known.get(key);
    if (known !== undefined && isSame(known.actor, actor) && !hasEnded(known.rights)) return known.rights;
    const rights = this.#evaluate(actor, entityId);
    this.#known.set(key, { actor, rights });
    return rights;
  }

  #evaluate(actor: Actor, entityId: string): Rights {
    const subjects = actor === NAMESAKE && this.#device ? [NAMESAKE.subject, this.#device] : actor.subjects;
    const now = clock.now();
    let until = Number.POSITIVE_INFINITY;
    const rules: RuleSet[] = [];
    for (const entries of this.#origins) {
      // What every importer takes alike is compiled as one, and what an importer picks is compiled apart.
      const together: PolicyEntry['resources'][] = [];
      for (const entry of entries) {
        const end = endIn(entry, subjects);
        if (end <= now || !appliesTo(entry, entityId)) continue;
        until = Math.min(until, end);
        const isPicked = entry.importable === 'explicit' || entry.references !== undefined;
        if (isPicked) rules.push(...entry.resources.map((resources) => RuleSet.of([resources])));
        else together.push(...entry.resources);
      }
      if (together.length > 0) rules.push(RuleSet.of(together));
    }
    return new Rights(rules, isReadOnly(actor), Number.isFinite(until) ? until : undefined);
  }
}

function hasEnded({ until }: Rights): boolean {
  return until !== undefined && clock.now() >= until;
}

/** Until when an entry names one of these subjects: 0 for never, infinity for always. */
function endIn(entry: ResolvedEntry, ids: readonly string[]): number {
  let end = 0;
  for (const id of ids) {
    const subject = own(
      entry.subjects.find((some) => Object.hasOwn(some, id)),
      id,
    );
    if (subject === undefined) continue;
    end = Math.max(end, subject.expiry === undefined ? Number.POSITIVE_INFINITY : Date.parse(subject.expiry));
  }
  return end;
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
const outcomes = new Pool<Compiled>();

function compile(policy: Policy, reader: Reader): Compiled {
  const device = deviceSubject(policy.policyId);
  const entries = Object.fromEntries(
    Object.entries(policy.entries).map(([label, entry]) => [label, withNamesake(entry, device)]),
  );
  const imported: [string, Policy | undefined][] = [];
  const resolved = resolve({ ...policy, entries }, (id) => {
    const found = findPolicy(reader, id);
    imported.push([id, found]);
    return found;
  });
  const origins = [resolved.own, ...resolved.imported.values()].map((some) => [...some.values()]);
  const isNamed = origins.some((some) => some.some((entry) => endIn(entry, [device]) > 0));
  const named = isNamed ? device : undefined;
  const content = stringifyJson([
    entries,
    policy.imports,
    imported.map(([id, found]) => [id, found && serialOf(found)]),
    named,
  ]);
  return outcomes.share(content, () => ({ enforcer: new Enforcer(origins, named), imported }));
}

function withNamesake(entry: PolicyEntry, device: string): PolicyEntry {
  if (!Object.hasOwn(entry.subjects, device)) return entry;
  const subjects: PolicyEntry['subjects'] = {};
  for (const [id, subject] of Object.entries(entry.subjects)) {
    subjects[id === device ? NAMESAKE.subject : id] = subject;
  }
  return { ...entry, subjects };
}

function isCurrent({ imported }: Compiled, reader: Reader): boolean {
  for (const [id, policy] of imported) if (findPolicy(reader, id) !== policy) return false;
  return true;
}

/** Compiled once, and again when a policy that it imports changes. */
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

/** Whether the policy lets a thing's own device write any of its features. */
export function mayReport(reader: Reader, policyId: string, thingId: string): boolean {
  return deviceRights(reader, policyId, thingId).writeThing.child('features').any;
}
