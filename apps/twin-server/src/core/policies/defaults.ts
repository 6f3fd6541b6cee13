import { own } from '../../base/json/json.ts';
import { deviceSubject } from './enforcer.ts';
import type { Effects, Policy, PolicyEntry } from './record.ts';

const READ: Effects = { grant: ['READ'], revoke: [] };
const WRITE: Effects = { grant: ['WRITE'], revoke: [] };
const READ_WRITE: Effects = { grant: ['READ', 'WRITE'], revoke: [] };
export const FULL_ACCESS = { 'thing:/': READ_WRITE, 'policy:/': READ_WRITE, 'message:/': READ_WRITE };
const DEVICE_ACCESS = { 'thing:/features': WRITE };
const ROLE = { type: 'role' };

// Shared by every device's policy.
const OPERATORS = entry({ 'role:admin': ROLE, 'role:operator': ROLE }, FULL_ACCESS);
const VIEWERS = entry({ 'role:viewer': ROLE }, { 'thing:/': READ, 'message:/': READ });

function entry(subjects: PolicyEntry['subjects'], resources: PolicyEntry['resources']): PolicyEntry {
  return { subjects, resources, importable: 'implicit' };
}

/** Ditto's policy for a thing that is created without one: the creator alone may do everything. */
export function defaultPolicy(policyId: string, creator: string): Policy {
  return {
    policyId,
    imports: {},
    entries: { DEFAULT: entry({ [creator]: { type: 'generated' } }, FULL_ACCESS) },
  };
}

/** A registered device is also open to the users of the whole fleet, by role. */
export function devicePolicy(policyId: string, creator: string): Policy {
  const { entries } = defaultPolicy(policyId, creator);
  return { policyId, imports: {}, entries: { ...entries, operators: OPERATORS, viewers: VIEWERS } };
}

/** The policy with an entry that lets a device write its features, unless an entry names it already. */
export function withDevice(policy: Policy, thingId: string): Policy {
  const subject = deviceSubject(thingId);
  if (Object.values(policy.entries).some(({ subjects }) => own(subjects, subject))) return policy;
  const label = own(policy.entries, 'device') ? subject : 'device';
  return {
    ...policy,
    entries: { ...policy.entries, [label]: entry({ [subject]: { type: 'device' } }, DEVICE_ACCESS) },
  };
}
