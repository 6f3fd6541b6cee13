import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../audit/audit.ts';
import type { Forgetter } from '../identity/removals.ts';
import { planAnnouncements } from './announcements.ts';
import { type Policy, type PolicyEntry, policies } from './record.ts';

/** Takes a removed user's subject out of every policy. */
export const policyForgetter: Forgetter = {
  store: 'data',
  forget: ({ subject, rewrite }) =>
    rewrite(
      policies,
      ({ policy }) =>
        policy && Object.values(policy.entries).some(({ subjects }) => Object.hasOwn(subjects, subject))
          ? { op: 'set' as const, at: clock.now(), policy: withoutSubject(policy, subject) }
          : undefined,
      (transaction, target, before) => {
        planAnnouncements(transaction, target, before.policy, transaction.get(policies, target)?.policy);
        audit(transaction, { actor: 'server', action: 'policy.forget', target, detail: { subject } });
      },
    ),
};

function withoutSubject(policy: Policy, subject: string): Policy {
  const entries = Object.entries(policy.entries).flatMap(([label, entry]): [string, PolicyEntry][] => {
    const { [subject]: removed, ...subjects } = entry.subjects;
    if (!removed) return [[label, entry]];
    // An entry that was made for one visit to one thing goes with its subject.
    return entry.things && Object.keys(subjects).length === 0 ? [] : [[label, { ...entry, subjects }]];
  });
  return { ...policy, entries: Object.fromEntries(entries) };
}
