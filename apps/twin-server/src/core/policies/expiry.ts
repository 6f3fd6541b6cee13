import { own } from '../../base/json/json.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { record as audit } from '../audit/audit.ts';
import type { ChangeFeed } from '../changes/feed.ts';
import { changesOf } from '../changes/kind.ts';
import { hasAnnouncements, planAnnouncements } from './announcements.ts';
import { findPolicy } from './enforcer.ts';
import { expiringPolicies, type Policy, type PolicyEntry, policies } from './record.ts';
import { savePolicy } from './save.ts';

const SWEEP_MS = 250;

interface Lease {
  readonly label: string;
  readonly subject: string;
  readonly until: number;
}

function leasesOf(policy: Policy | null | undefined): Lease[] {
  const leases: Lease[] = [];
  for (const [label, { subjects }] of Object.entries(policy?.entries ?? {})) {
    for (const [subject, { expiry }] of Object.entries(subjects)) {
      if (expiry !== undefined) leases.push({ label, subject, until: Date.parse(expiry) });
    }
  }
  return leases;
}

/**
 * Takes expired subjects out of their policies, and tells open streams. Access itself ends without
 * this: the guard looks at the clock.
 */
export class Expiries {
  readonly #next = new Map<string, number>();
  readonly #listeners = new Set<(subject: string) => void>();

  constructor(
    { data, cluster, lifecycle }: Pick<Foundation, 'data' | 'cluster' | 'lifecycle'>,
    changes: ChangeFeed,
    retention: { provenNow(): number },
  ) {
    lifecycle.add({
      start: async () => {
        for await (const page of data.scan(policies, { index: expiringPolicies })) {
          for (const { key, value } of page) if (!this.#next.has(key)) this.#track(key, value.policy);
          const ids = page.filter(({ value }) => hasAnnouncements(value.policy)).map(({ key }) => key);
          if (ids.length > 0)
            await data.transact((transaction) => planUnplanned(transaction, ids)).catch(lifecycle.onError);
        }
      },
    });
    changes.follow(changesOf(policies), 'all', ({ key, before, after }) => {
      this.#track(key, after?.policy);
      for (const { label, subject } of leasesOf(before?.policy)) {
        if (own(own(after?.policy?.entries, label)?.subjects, subject) !== undefined) continue;
        for (const listener of this.#listeners) listener(subject);
      }
    });
    lifecycle.every(SWEEP_MS, () => {
      if (!cluster.leads) return undefined;
      const now = retention.provenNow();
      const due = [...this.#next].filter(([, until]) => until <= now);
      return Promise.all(
        due.map(([id]) => data.transact((transaction) => removeExpired(transaction, id, now))),
      );
    });
  }

  /** Calls `listener` on every server when a time-limited subject expires or is removed early. */
  onEnd(listener: (subject: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #track(policyId: string, policy: Policy | null | undefined): void {
    const ends = leasesOf(policy).map(({ until }) => until);
    if (ends.length > 0) this.#next.set(policyId, Math.min(...ends));
    else this.#next.delete(policyId);
  }
}

/** The first release stored a subject's announcement, and planned none. */
function planUnplanned(transaction: Transaction, policyIds: readonly string[]): void {
  for (const id of policyIds) planAnnouncements(transaction, id, undefined, findPolicy(transaction, id));
}

function removeExpired(transaction: Transaction, policyId: string, now: number): void {
  const before = findPolicy(transaction, policyId);
  const expired = leasesOf(before).filter(({ until }) => until <= now);
  if (before === undefined || expired.length === 0) return;
  const entries = Object.entries(before.entries).flatMap(([label, entry]): [string, PolicyEntry][] => {
    const all = Object.entries(entry.subjects);
    const left = all.filter(([, { expiry }]) => expiry === undefined || Date.parse(expiry) > now);
    // An entry that was made for one visit to one thing goes with its subject.
    if (entry.things !== undefined && left.length === 0 && all.length > 0) return [];
    return [[label, { ...entry, subjects: Object.fromEntries(left) }]];
  });
  savePolicy(transaction, policyId, { ...before, entries: Object.fromEntries(entries) });
  for (const { label, subject } of expired) {
    const thingId = own(before.entries, label)?.things?.[0];
    const entry = { actor: 'server', action: 'policy.expire', target: policyId, detail: { label, subject } };
    audit(transaction, thingId === undefined ? entry : { ...entry, thingId });
  }
}
