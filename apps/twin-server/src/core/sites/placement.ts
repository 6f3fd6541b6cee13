import { ApiError } from '../../base/errors.ts';
import { foldCase } from '../../base/fold-case.ts';
import type { JsonObject } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import type { Store } from '../../storage/contract/store.ts';
import { record as audit } from '../audit/audit.ts';
import type { Actor } from '../entities/actor.ts';
import { seesFleet } from '../events/views.ts';
import type { Principal } from '../identity/principal.ts';
import { findPolicy } from '../policies/enforcer.ts';
import { parseImports } from '../policies/parse.ts';
import { type Policy, policies } from '../policies/record.ts';
import { siteIdOfPolicy, sitePolicyId } from '../policies/site-policies.ts';
import { Guard } from '../twins/guard.ts';
import { provisionTwin } from '../twins/provision.ts';
import { findThing, things } from '../twins/record.ts';
import { roleAt, siteNotFound, siteOf, siteRecords } from './record.ts';

export function requirePlacer(reader: Reader, actor: Actor, siteId: string): void {
  const role = roleAt(reader, actor, siteId);
  if (role === undefined) throw siteNotFound(siteId);
  if (role === 'viewer')
    throw new ApiError(
      403,
      'sites:site.notmodifiable',
      `Only operators of ${quote(siteId)} may put devices there.`,
    );
}

/** The policy with this site's import in place of any other's. */
export function atSite(policy: Policy, siteId: string | null): Policy {
  const others = Object.entries(policy.imports).filter(([id]) => siteIdOfPolicy(id) === undefined);
  const imports = Object.fromEntries(siteId === null ? others : [...others, [sitePolicyId(siteId), {}]]);
  return { ...policy, imports: parseImports(policy.policyId, imports) };
}

/** A shared policy cannot be placed for one thing, since that would move every thing that uses it. */
function requireOwnPolicy(thingId: string, policyId: string): void {
  if (policyId === thingId) return;
  throw new ApiError(
    409,
    'sites:policy.shared',
    `The thing ${quote(thingId)} has no policy of its own, so it cannot be placed by itself.`,
    "Give it a policy with its own id, or import the site's policy into the shared one.",
  );
}

/** Moves a thing, and with it who may reach it. Throws before it writes anything. */
export function place(transaction: Transaction, actor: Actor, thingId: string, siteId: string | null): void {
  const guard = new Guard(transaction);
  const twin = guard.require(actor, thingId, 'WRITE', 'thing:/');
  if (siteId !== null) requirePlacer(transaction, actor, siteId);
  const from = siteOf(transaction, twin.thing)?.id ?? null;
  if (from === siteId) return;
  const staysInOwnSites = from !== null && siteId !== null && roleAt(transaction, actor, from) === 'operator';
  if (!staysInOwnSites) guard.require(actor, thingId, 'WRITE', 'policy:/');
  requireOwnPolicy(thingId, twin.thing.policyId);
  const policy = findPolicy(transaction, thingId);
  if (!policy) return;
  transaction.write(policies, thingId, { op: 'set', at: transaction.now, policy: atSite(policy, siteId) });
  audit(transaction, {
    actor: actor.subject,
    action: 'site.place',
    thingId,
    target: siteId ?? undefined,
    detail: { from },
  });
}

/** `provisionTwin`, at a site if one is given. */
export function provisionAt(
  transaction: Transaction,
  actor: Principal,
  thingId: string,
  attributes: JsonObject,
  siteId: string | undefined,
): { created: boolean } {
  // A deleted thing leaves its policy behind, and with it the site where it stood.
  const wasDeleted = transaction.get(things, thingId)?.thing === null;
  const formerSite = wasDeleted ? siteOf(transaction, { policyId: thingId }) : undefined;
  if (siteId === undefined && !formerSite) return provisionTwin(transaction, actor, thingId, attributes);
  if (siteId !== undefined) requirePlacer(transaction, actor, siteId);
  const mayAdoptPolicy =
    !!formerSite && siteId !== undefined && roleAt(transaction, actor, formerSite.id) === 'operator';
  const hadPolicy = findPolicy(transaction, thingId) !== undefined;
  const outcome = provisionTwin(transaction, actor, thingId, attributes, { mayAdoptPolicy });
  requireOwnPolicy(thingId, findThing(transaction, thingId)?.thing.policyId ?? thingId);
  const policy = findPolicy(transaction, thingId);
  if (!policy) return outcome;
  // A member reaches what they register through the site alone, so that this ends with the membership.
  const { DEFAULT: _creator, ...others } = policy.entries;
  const entries = hadPolicy || seesFleet(actor) ? policy.entries : others;
  transaction.write(policies, thingId, {
    op: 'set',
    at: transaction.now,
    policy: atSite({ ...policy, entries }, siteId ?? null),
  });
  return outcome;
}

/** Finds the id of a site from that id or from its name, in any case, among those where the actor may put devices. */
export async function siteFinder(data: Store, actor: Actor): Promise<(text: string) => string> {
  const sites = await data.read((reader) =>
    [...data.all(siteRecords).values()].filter(({ id }) => roleAt(reader, actor, id) === 'operator'),
  );
  const ids = new Set(sites.map(({ id }) => id));
  const byWords = new Map<string, Set<string>>();
  for (const { id, name } of sites)
    for (const words of [foldCase(id), foldCase(name)])
      byWords.set(words, (byWords.get(words) ?? new Set()).add(id));
  return (text) => {
    if (ids.has(text)) return text;
    const [found, other] = byWords.get(foldCase(text)) ?? [];
    if (found !== undefined && other === undefined) return found;
    const message = found
      ? `Several sites are called ${quote(text)}. Give the id, such as ${quote(found)}.`
      : `There is no site ${quote(text)} where you may put devices.`;
    throw new ApiError(400, 'sites:site.notfound', message);
  };
}
