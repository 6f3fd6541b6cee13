import type { Transaction } from '../../storage/contract/collection.ts';
import { planAnnouncements } from './announcements.ts';
import { type Policy, policies } from './record.ts';

/** Stores a policy, or with null its deletion, with the announcements that follow. Returns its revision. */
export function savePolicy(transaction: Transaction, policyId: string, policy: Policy | null): number {
  planAnnouncements(transaction, policyId, transaction.get(policies, policyId)?.policy, policy);
  return transaction.write(policies, policyId, { op: 'set', at: transaction.now, policy })?.revision ?? 1;
}
