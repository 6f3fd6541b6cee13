import { setMaxListeners } from 'node:events';
import { clock } from '../../base/time/clock.ts';
import type { ChangeFeed } from '../../core/changes/feed.ts';
import { changesOf } from '../../core/changes/kind.ts';
import {
  type Announcement,
  announcementPlans,
  nextDue,
  patienceOf,
  sendDue,
  settle,
} from '../../core/policies/announcements.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { type Acknowledgements, isWorthRepeating } from './acknowledgements.ts';

const SWEEP_MS = 250;

/** Has the leading server send policy announcements when they are due, and await their acknowledgements. */
export function scheduleAnnouncements(
  { data, cluster, lifecycle }: Pick<Foundation, 'data' | 'cluster' | 'lifecycle'>,
  changes: ChangeFeed,
  acks: Acknowledgements,
): void {
  const due = new Map<string, number>();
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);

  function track(policyId: string, at: number): void {
    if (Number.isFinite(at)) due.set(policyId, at);
    else due.delete(policyId);
  }

  async function awaitAcks(announcement: Announcement): Promise<void> {
    const { policyId } = announcement;
    const waiter = { name: `policy ${policyId}`, timeoutMs: patienceOf(announcement), gone: stopping.signal };
    const [, given] = await acks.gather(
      { group: 'policies', id: policyId },
      announcement,
      waiter,
      async () => {},
    );
    if (!isWorthRepeating(given)) await data.transact((transaction) => settle(transaction, announcement));
  }

  async function send(policyId: string): Promise<void> {
    for (const announcement of await data.transact((transaction) => sendDue(transaction, policyId)))
      if (announcement.labels.length > 0) awaitAcks(announcement).catch(lifecycle.onError);
  }

  changes.follow(changesOf(announcementPlans), 'all', ({ key, after }) => track(key, nextDue(after)));
  lifecycle.add({
    start: async () => {
      for await (const page of data.scan(announcementPlans))
        for (const { key, value } of page) if (!due.has(key)) track(key, nextDue(value));
    },
    stop: () => stopping.abort(),
  });
  lifecycle.every(SWEEP_MS, () => {
    if (!cluster.leads) return undefined;
    const now = clock.now();
    return Promise.all([...due].filter(([, at]) => at <= now).map(([policyId]) => send(policyId)));
  });
}
