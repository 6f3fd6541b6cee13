import { clock } from '../../base/time/clock.ts';
import type { Users } from '../../core/identity/users.ts';
import type { Commands } from '../../link/commands/commands.ts';
import type { Channels } from '../../outbound/channels/channels.ts';
import { channelRecords, kindOf } from '../../outbound/channels/record.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import { ActionRunner } from './actions.ts';
import { addToDigest, comesInCrowds } from './digests.ts';
import type { Firing, RuleRecord, Watch } from './record.ts';
import type { Snoozes } from './snoozes.ts';
import { describeFiring } from './views.ts';
import { noticeOf, type Occasion, subjectOfFiring } from './wording.ts';

interface Parts {
  readonly users: Users;
  readonly commands: Commands;
  readonly channels: Channels;
  readonly snoozes: Snoozes;
  dashboard(): string;
}

/** Sends a firing's messages and runs its actions, in the transaction that changes it. */
export class Notifier {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /**
   * Does what is due for a firing alert: its first message and actions, then escalations and reminders.
   * Returns it as it is then, and the ms until more is due. Without `watch` it runs no action.
   */
  followUp(transaction: Transaction, stored: Firing, rule: RuleRecord, watch?: Watch): [Firing, number] {
    const { now } = transaction;
    const snoozedMs = this.#parts.snoozes.remainingMs(transaction, stored);
    if (snoozedMs > 0) return [stored, snoozedMs];

    let firing = stored;
    if (firing.announcedAt === undefined) {
      if (watch && rule.actions?.length)
        firing = this.#runner(transaction, firing).act(firing, rule.actions, watch);
      firing = this.#tellNewcomers(transaction, { ...firing, announcedAt: now }, channelsOf(rule));
    }
    if (firing.acknowledged) return [firing, Infinity];

    const { announcedAt = now, remindedAt = announcedAt } = firing;
    let nextMs = (rule.remindSeconds ?? Infinity) * 1000 - clock.since(remindedAt, now);
    if (nextMs <= 0) {
      this.#tell(transaction, firing, 'reminder', firing.told ?? []);
      firing = { ...firing, remindedAt: now };
      nextMs = (rule.remindSeconds ?? Infinity) * 1000;
    }
    for (const { afterSeconds, channelIds } of rule.escalations ?? []) {
      const waitMs = afterSeconds * 1000 - clock.since(announcedAt, now);
      if (waitMs > 0) nextMs = Math.min(nextMs, waitMs);
      else firing = this.#tellNewcomers(transaction, firing, channelIds);
    }
    return [firing, nextMs];
  }

  /** Undoes the actions of a firing that has ended, and tells all who heard of it. */
  close(transaction: Transaction, ended: Firing): Firing {
    const firing = ended.undo?.length ? this.#runner(transaction, ended).undo(ended) : ended;
    this.#tell(transaction, firing, 'resolved', firing.told ?? []);
    return { ...firing, told: undefined };
  }

  #tellNewcomers(transaction: Transaction, firing: Firing, channelIds: readonly string[]): Firing {
    const { told = [] } = firing;
    const newcomers = [...new Set(channelIds)].filter((id) => !told.includes(id));
    this.#tell(transaction, firing, 'firing', newcomers);
    return newcomers.length === 0 ? firing : { ...firing, told: [...told, ...newcomers] };
  }

  #tell(transaction: Transaction, firing: Firing, occasion: Occasion, channelIds: readonly string[]): void {
    if (channelIds.length === 0) return;
    const { users, channels, dashboard } = this.#parts;
    const subject = subjectOfFiring(transaction, firing, users.principal(firing.author));
    const notice = noticeOf(firing, occasion, subject, dashboard());
    const payload = { version: 1, type: `alert.${occasion}`, alert: describeFiring(firing) };
    for (const channelId of channelIds) {
      const channel = transaction.get(channelRecords, channelId);
      if (channel && kindOf(channel) !== 'webhook' && comesInCrowds(firing)) {
        addToDigest(transaction, channelId, { firing, occasion, subject, notice });
      } else {
        channels.send(transaction, channelId, { notice, payload });
      }
    }
  }

  #runner(transaction: Transaction, { author }: Firing): ActionRunner {
    return new ActionRunner(transaction, this.#parts.commands, this.#parts.users.principal(author));
  }
}

export function channelsOf({ webhookId, channelIds = [] }: RuleRecord): string[] {
  return webhookId === undefined ? channelIds : [webhookId, ...channelIds];
}
