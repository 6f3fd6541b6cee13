import { hash } from 'node:crypto';
import { clock } from '../../base/time/clock.ts';
import type { Channels } from '../../outbound/channels/channels.ts';
import type { Notice } from '../../outbound/channels/notice.ts';
import { records, type Transaction } from '../../storage/contract/collection.ts';
import { partitionOfKey } from '../../storage/contract/partitions.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { type Firing, firingKey } from './record.ts';
import { groupHeading, listLine, type Occasion, type Subject } from './wording.ts';

const LISTED = 20;

/** What one channel is about to hear of one rule at one site. */
interface Digest {
  readonly channelId: string;
  readonly about: string;
  readonly firstAt: number;
  readonly lastAt: number;
  /** It goes once nothing was added for `quietMs`, and after `longestMs` at the latest. */
  readonly quietMs: number;
  readonly longestMs: number;
  /** The last notice, which goes as it is while all are about the firing `only`. */
  readonly notice: Notice;
  readonly only: string | null;
  readonly groups: Readonly<Record<string, { readonly count: number; readonly lines: readonly string[] }>>;
}

/** By `channel id/hash of rule and site`. */
const digests = records<Digest>('alert-digests');

/** Silence and late readings come in crowds: a site loses power, or a device hands in a week. */
export function comesInCrowds({ condition, late }: Firing): boolean {
  return condition.type === 'silence' || late === true;
}

export interface Entry {
  readonly firing: Firing;
  readonly occasion: Occasion;
  readonly subject: Subject;
  readonly notice: Notice;
}

export function addToDigest(transaction: Transaction, channelId: string, entry: Entry): void {
  const { firing, occasion, subject, notice } = entry;
  const key = `${channelId}/${hash('sha256', `${firing.ruleId}/${subject.site.key}`).slice(0, 24)}`;
  const before = transaction.get(digests, key);
  // Devices that fail together were last heard within one interval, which is shorter than the rule's silence.
  const spreadMs = firing.condition.type === 'silence' ? firing.condition.forSeconds * 1000 : 0;
  const heading = groupHeading(firing, occasion);
  const { count = 0, lines = [] } = before?.groups[heading] ?? {};
  const group = { count: count + 1, lines: count < LISTED ? [...lines, listLine(firing, subject)] : lines };
  const isAlone = !before || before.only === firingKey(firing);
  transaction.write(digests, key, {
    channelId,
    about: `${firing.ruleName}${subject.site.name ? ` at ${subject.site.name}` : ''}`,
    firstAt: before?.firstAt ?? transaction.now,
    lastAt: transaction.now,
    quietMs: Math.min(Math.max(spreadMs / 10, 3000), 60_000),
    longestMs: Math.min(Math.max(spreadMs, 30_000), 600_000),
    notice: before && !isAlone && notice.urgency === 'none' ? before.notice : notice,
    only: isAlone ? firingKey(firing) : null,
    groups: { ...before?.groups, [heading]: group },
  });
}

export async function sendDueDigests(
  { data, cluster, channels }: Pick<Foundation, 'data' | 'cluster'> & { readonly channels: Channels },
  dashboard: string,
): Promise<void> {
  const due = [...data.all(digests)].filter(
    ([key, digest]) => cluster.partitions.has(partitionOfKey(key)) && isDue(digest),
  );
  if (due.length === 0) return;
  await data.transact((transaction) => {
    for (const [key] of due) {
      const digest = transaction.get(digests, key);
      if (!digest || !isDue(digest)) continue;
      const notice = digest.only === null ? summarise(digest, dashboard) : digest.notice;
      channels.send(transaction, digest.channelId, { notice, payload: notice });
      transaction.write(digests, key, null);
    }
  });
}

function isDue({ firstAt, lastAt, quietMs, longestMs }: Digest): boolean {
  return clock.since(lastAt) >= quietMs || clock.since(firstAt) >= longestMs;
}

function summarise({ about, groups, notice }: Digest, dashboard: string): Notice {
  const entries = Object.entries(groups);
  return {
    ...notice,
    title: `${about}: ${entries.map(([heading, { count }]) => `${count} ${heading}`).join(', ')}`,
    lines: entries.flatMap(([heading, { count, lines }]) => [
      `${count} ${heading}:`,
      ...lines,
      ...(count > lines.length ? [`and ${count - lines.length} more`] : []),
    ]),
    link: `${dashboard}/alerts`,
  };
}
