import { sameJson } from '../../base/json/merge.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import { findPolicy } from '../policies/enforcer.ts';
import { type Effects, type Policy, type PolicyEntry, policies } from '../policies/record.ts';
import { sitePolicyId } from '../policies/site-policies.ts';
import { lineageOf, type SiteRecord, siteRecords } from './record.ts';
import type { SiteRole } from './schemas.ts';

const READ: Effects = { grant: ['READ'], revoke: [] };
const READ_WRITE: Effects = { grant: ['READ', 'WRITE'], revoke: [] };

/** Writes the policies of a site and of all below it. Each names the members above it too, so one import does. */
export function writeGrants(transaction: Transaction, siteId: string): void {
  const policy = policyOf(siteId, lineageOf(transaction, siteId));
  if (sameJson(findPolicy(transaction, policy.policyId), policy)) return;
  transaction.write(policies, policy.policyId, { op: 'set', at: transaction.now, policy });
  for (const childId of transaction.get(siteRecords, siteId)?.childIds ?? [])
    writeGrants(transaction, childId);
}

/** Members get no right on a device's policy, or they could give themselves access that outlasts the membership. */
function policyOf(siteId: string, lineage: readonly SiteRecord[]): Policy {
  const subjectsWith = (wanted: SiteRole): PolicyEntry['subjects'] =>
    Object.fromEntries(
      lineage
        .flatMap(({ members }) => Object.entries(members))
        .flatMap(([subject, role]) => (role === wanted ? [[subject, { type: 'site' }]] : [])),
    );
  const operators = subjectsWith('operator');
  return {
    policyId: sitePolicyId(siteId),
    imports: {},
    entries: {
      viewers: {
        subjects: subjectsWith('viewer'),
        resources: { 'thing:/': READ, 'message:/': READ },
        importable: 'implicit',
      },
      operators: {
        subjects: operators,
        resources: { 'thing:/': READ_WRITE, 'message:/': READ_WRITE },
        importable: 'implicit',
      },
      // Saving a policy takes READ on what it imports.
      importers: {
        subjects: { 'role:admin': { type: 'role' }, 'role:operator': { type: 'role' }, ...operators },
        resources: { 'policy:/': READ },
        importable: 'never',
      },
    },
  };
}
