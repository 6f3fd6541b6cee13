import { record as audit } from '../../core/audit/audit.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { FULL_ACCESS } from '../../core/policies/defaults.ts';
import { enforcerOf, findPolicy } from '../../core/policies/enforcer.ts';
import type { Policy, PolicyEntry } from '../../core/policies/record.ts';
import { resolveEntries } from '../../core/policies/resolve.ts';
import { savePolicy } from '../../core/policies/save.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';

const LABEL = 'admins';

/** Gives admins every right under a thing's policy, and takes nothing from anyone else. Twice is once. */
export function recoverControl(transaction: Transaction, admin: Principal, thingId: string): void {
  const policyId = findThing(transaction, thingId)?.thing.policyId;
  if (policyId === undefined) throw thingNotFound(thingId);
  const hasEverything = (policy: Policy): boolean => {
    const enforcer = enforcerOf(policy, transaction);
    return Object.keys(FULL_ACCESS).every((resource) => {
      const rights = enforcer.rights(admin, resource === 'policy:/' ? policyId : thingId);
      return rights.on('READ', resource).all && rights.on('WRITE', resource).all;
    });
  };
  const before = findPolicy(transaction, policyId) ?? { policyId, imports: {}, entries: {} };
  if (hasEverything(before)) return;
  const opened = openedTo(admin, before);
  const policy = hasEverything(opened) ? opened : openedTo(admin, flattened(transaction, before));
  const revision = savePolicy(transaction, policyId, policy);
  audit(transaction, {
    actor: admin.subject,
    action: 'policy.recover',
    thingId,
    target: policyId,
    detail: { revision },
  });
}

/** A revoke would beat the new entry, so the admin's subjects leave the entries that hold one. */
function openedTo(admin: Principal, policy: Policy): Policy {
  const entries = Object.entries(policy.entries).map(([label, entry]): [string, PolicyEntry] => {
    if (!Object.values(entry.resources).some(({ revoke }) => revoke.length > 0)) return [label, entry];
    const others = Object.entries(entry.subjects).filter(([subject]) => !admin.subjects.includes(subject));
    return [label, { ...entry, subjects: Object.fromEntries(others) }];
  });
  let label = LABEL;
  for (let copy = 2; Object.hasOwn(policy.entries, label); copy++) label = `${LABEL}-${copy}`;
  const subject = admin.subjects.includes('role:admin') ? 'role:admin' : admin.subject;
  entries.push([
    label,
    { subjects: { [subject]: { type: 'recovery' } }, resources: FULL_ACCESS, importable: 'never' },
  ]);
  return { ...policy, entries: Object.fromEntries(entries) };
}

/** The same rights with no imports or references, for a revoke that comes through one of those. */
function flattened(reader: Reader, policy: Policy): Policy {
  const entries = [...resolveEntries(policy, (id) => findPolicy(reader, id))].map(
    ([label, { references: _merged, ...entry }]) => [label.replace(/^imported-/, 'copied-'), entry],
  );
  return { policyId: policy.policyId, imports: {}, entries: Object.fromEntries(entries) };
}
