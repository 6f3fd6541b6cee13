import { randomUUID } from 'node:crypto';
import { isObject, own } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import type { LargeCollection, Transaction } from '../../storage/contract/collection.ts';
import { durableKind } from '../changes/kind.ts';
import type { AckRequest } from '../entities/command.ts';
import { isCustomLabel, MAX_LABELS, MAX_TIMEOUT_MS } from '../entities/delivery.ts';
import { parseDuration } from '../entities/headers.ts';
import type { Policy, Subject } from './record.ts';

/** How long after a subject's end its announcement is repeated for want of an acknowledgement. Ditto's figure. */
const GRACE_MS = 4 * 3_600_000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 10 * 60_000;
const MAX_OF_REMOVED_SUBJECTS = 1000;

/** Tells a subject that a policy will soon stop naming it, or has. A repeat has the same correlation id. */
export interface Announcement extends AckRequest {
  readonly policyId: string;
  readonly subjectId: string;
  readonly deleteAt: number;
}

interface Planned {
  /** The subject and its terms. Null once the policy no longer has it. */
  readonly key: string | null;
  readonly announcement: Announcement;
  /** Null once it is done. It stays then, so that the subject's removal is not announced as well. */
  readonly dueAt: number | null;
  readonly attempts: number;
}

interface PlanChange {
  readonly plan: readonly Planned[];
  readonly sent?: readonly Announcement[];
}

/** By policy id. */
export const announcementPlans: LargeCollection<readonly Planned[], PlanChange> = {
  name: 'announcement-plans',
  large: true,
  apply: (_current, { plan }) => (plan.length > 0 ? plan : undefined),
};

/** Announcements as they go out. Each is one commit, so it goes out once however many servers there are. */
export const announcements = durableKind(announcementPlans, ({ change }) => change.sent);

interface Announcing {
  readonly label: string;
  readonly subjectId: string;
  readonly subject: Subject;
}

/** By key, so that a subject that several entries have on the same terms is there once. */
function announcingIn(policy: Policy | null | undefined): Map<string, Announcing> {
  const found = new Map<string, Announcing>();
  for (const [label, { subjects }] of Object.entries(policy?.entries ?? {})) {
    for (const [subjectId, subject] of Object.entries(subjects)) {
      if (subject.announcement === undefined) continue;
      found.set(stringifyJson([subjectId, subject.expiry ?? null, subject.announcement]), {
        label,
        subjectId,
        subject,
      });
    }
  }
  return found;
}

export function hasAnnouncements(policy: Policy | null): boolean {
  return announcingIn(policy).size > 0;
}

/** Call it in the transaction that changes a policy. */
export function planAnnouncements(
  transaction: Transaction,
  policyId: string,
  before: Policy | null | undefined,
  after: Policy | null | undefined,
): void {
  const [had, has] = [announcingIn(before), announcingIn(after)];
  if (had.size + has.size === 0) return;
  const { now } = transaction;
  const stored = transaction.get(announcementPlans, policyId) ?? [];
  const byKey = new Map(stored.map((planned) => [planned.key, planned]));
  const staying = new Set([...has.values()].map(({ subjectId }) => subjectId));

  const ofRemoved = stored.filter(({ key }) => key === null);
  for (const [key, announcing] of had) {
    const { label, subjectId } = announcing;
    if (staying.has(subjectId) || own(own(after?.entries, label)?.subjects, subjectId)) continue;
    const planned = onRemoval(policyId, announcing, byKey.get(key), now);
    if (planned) ofRemoved.push(planned);
  }
  const plan = [
    ...ofRemoved.slice(-MAX_OF_REMOVED_SUBJECTS),
    ...[...has].flatMap(
      ([key, announcing]) => byKey.get(key) ?? beforeExpiry(policyId, key, announcing) ?? [],
    ),
  ];
  if (plan.length !== stored.length || plan.some((planned, index) => planned !== stored[index]))
    transaction.write(announcementPlans, policyId, { plan });
}

function beforeExpiry(policyId: string, key: string, announcing: Announcing): Planned | undefined {
  const { expiry, announcement } = announcing.subject;
  const lead = durationOf(announcement?.beforeExpiry);
  if (expiry === undefined || lead === undefined) return undefined;
  const deleteAt = Date.parse(expiry);
  const spread = Math.floor(Math.random() * (durationOf(announcement?.randomizationInterval) ?? 0));
  const dueAt = Math.max(0, deleteAt - lead - spread);
  return { key, announcement: announcementOf(policyId, announcing, deleteAt), dueAt, attempts: 0 };
}

function onRemoval(
  policyId: string,
  announcing: Announcing,
  planned: Planned | undefined,
  now: number,
): Planned | undefined {
  const { expiry, announcement } = announcing.subject;
  const deleteAt = Math.min(now, expiry === undefined ? now : Date.parse(expiry));
  if (planned?.dueAt === null) return undefined;
  // It awaits an acknowledgement, or fell due while no server ran.
  if (planned && (planned.attempts > 0 || planned.dueAt <= now))
    return { ...planned, key: null, announcement: { ...planned.announcement, deleteAt } };
  if (announcement?.whenDeleted !== true) return undefined;
  return { key: null, announcement: announcementOf(policyId, announcing, deleteAt), dueAt: now, attempts: 0 };
}

/** The first release stored `requestedAcks` unchecked, so what is no label or duration is left out. */
function announcementOf(
  policyId: string,
  { subjectId, subject }: Announcing,
  deleteAt: number,
): Announcement {
  const requested = subject.announcement?.requestedAcks;
  const { labels = [], timeout } = isObject(requested) ? requested : {};
  const valid = [labels].flat().filter((label) => typeof label === 'string' && isCustomLabel(label));
  return {
    policyId,
    subjectId,
    deleteAt,
    correlationId: randomUUID(),
    labels: [...new Set(valid.map(String))].slice(0, MAX_LABELS),
    ...(durationOf(timeout) !== undefined && { timeout: String(timeout) }),
  };
}

function durationOf(text: unknown): number | undefined {
  return typeof text === 'string' ? parseDuration(text) : undefined;
}

export function patienceOf({ timeout }: Announcement): number {
  return Math.min(durationOf(timeout) || MAX_TIMEOUT_MS, MAX_TIMEOUT_MS);
}

export function nextDue(plan: readonly Planned[] | undefined): number {
  return Math.min(...(plan ?? []).map(({ dueAt }) => dueAt ?? Number.POSITIVE_INFINITY));
}

/** Sends what is due. One that requests acknowledgements falls due again, unless `settle` is called. */
export function sendDue(transaction: Transaction, policyId: string): readonly Announcement[] {
  const { now } = transaction;
  const sent: Announcement[] = [];
  const plan = (transaction.get(announcementPlans, policyId) ?? []).flatMap((planned): Planned[] => {
    const { announcement, dueAt, attempts } = planned;
    if (dueAt === null || dueAt > now) return [planned];
    sent.push(announcement);
    const again = now + patienceOf(announcement) + Math.min(FIRST_PAUSE_MS * 2 ** attempts, LONGEST_PAUSE_MS);
    const repeats = announcement.labels.length > 0 && again < announcement.deleteAt + GRACE_MS;
    return repeats ? [{ ...planned, dueAt: again, attempts: attempts + 1 }] : done(planned);
  });
  if (sent.length > 0) transaction.write(announcementPlans, policyId, { plan, sent });
  return sent;
}

export function settle(transaction: Transaction, { policyId, correlationId }: Announcement): void {
  const plan = transaction
    .get(announcementPlans, policyId)
    ?.flatMap((planned) =>
      planned.announcement.correlationId === correlationId ? done(planned) : [planned],
    );
  if (plan) transaction.write(announcementPlans, policyId, { plan });
}

function done(planned: Planned): Planned[] {
  return planned.key === null ? [] : [{ ...planned, dueAt: null }];
}
