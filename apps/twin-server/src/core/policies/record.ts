import type { JsonObject } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { Pool, shared } from '../../base/pool.ts';
import type { Index, LargeCollection } from '../../storage/contract/collection.ts';
import { timeTerm } from '../../storage/contract/scan.ts';
import { policyTerms } from './terms.ts';

export type Permission = 'READ' | 'WRITE' | 'EXECUTE';
export type ResourceType = 'thing' | 'policy' | 'message';

// These are aliases, not interfaces, so that they count as JSON.
export type Subject = { type: string; expiry?: string; announcement?: JsonObject };
export type Effects = { grant: string[]; revoke: string[] };
export type Reference = { entry: string; import?: string };
export type PolicyEntry = {
  subjects: Record<string, Subject>;
  /** By resource key, such as `thing:/features/lamp`. */
  resources: Record<string, Effects>;
  importable: 'implicit' | 'explicit' | 'never';
  namespaces?: string[];
  /** Ours, not Ditto's: the entry holds for these things only, whatever else shares the policy. */
  things?: string[];
  allowedAdditions?: string[];
  references?: Reference[];
};
export type PolicyImport = { entries?: string[]; transitiveImports?: string[] };
export type Policy = {
  policyId: string;
  imports: Record<string, PolicyImport>;
  entries: Record<string, PolicyEntry>;
};

export interface PolicyRecord {
  /** Null once deleted. The record stays until it is purged, so that revisions go on if the id is used again. */
  readonly policy: Policy | null;
  readonly revision: number;
  readonly created: number;
  readonly modified: number;
}

/** Policies are small and change rarely, so a change is the whole new policy. */
export interface PolicyChange {
  /** `purge` removes the record too. */
  readonly op: 'set' | 'purge';
  readonly at: number;
  readonly policy: Policy | null;
}

const entryPool = new Pool<PolicyEntry>();

function withSharedEntries(policy: Policy | null): Policy | null {
  if (policy === null) return null;
  const entries = Object.entries(policy.entries).map(([label, entry]) => [
    label,
    entryPool.share(stringifyJson(entry), () => ({ ...entry, resources: shared(entry.resources) })),
  ]);
  return { ...policy, imports: shared(policy.imports), entries: Object.fromEntries(entries) };
}

/** The policies that name a subject for a limited time. */
export const expiringPolicies: Index<PolicyRecord> = {
  name: 'expiring',
  terms({ policy }) {
    const subjects = Object.values(policy?.entries ?? {}).flatMap((entry) => Object.values(entry.subjects));
    return subjects.some(({ expiry }) => expiry !== undefined) ? ['expiring'] : [];
  },
};

export const deletedPolicies: Index<PolicyRecord> = {
  name: 'deletion-time',
  terms: ({ policy, modified }) => (policy ? [] : [timeTerm(modified)]),
};

export const policies: LargeCollection<PolicyRecord, PolicyChange> = {
  name: 'policies',
  large: true,
  keepsTrail: true,
  indexes: [deletedPolicies, policyTerms, expiringPolicies],
  revive: (record) => ({ ...record, policy: withSharedEntries(record.policy) }),
  apply: (current, { op, at, policy }) =>
    op === 'purge'
      ? undefined
      : {
          policy: withSharedEntries(policy),
          revision: (current?.revision ?? 0) + 1,
          created: current?.policy ? current.created : at,
          modified: at,
        },
};
