import { stringifyJson } from '../../base/json/text.ts';
import type { LiveThing } from '../../core/twins/record.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import { describeBreach, isOnValue, numberOf } from './conditions.ts';
import type { Episode } from './episode.ts';
import type { Judge } from './judge.ts';
import type { Notifier } from './notifier.ts';
import { type Firing, firingKey, firings, isActive, type Watch, watchesKey, watchRecords } from './record.ts';
import type { EndReason } from './schemas.ts';

/** What the engine keeps in memory of a thing. */
export interface Standing {
  readonly thingId: string | null;
  readonly activeRules: readonly string[];
  /** The ms until something falls due that no change will announce. */
  readonly dueInMs: number;
  readonly hasLateReadings: boolean;
}

/** One thing's watches and firings, for the length of a transaction. Null stands for no thing. */
export class ThingAlerts {
  readonly transaction: Transaction;
  readonly thingId: string | null;
  readonly twin: LiveThing | undefined;
  /** By rule id. Change them freely, then call `save`. */
  readonly watches = new Map<string, Watch>();
  readonly #notifier: Notifier;
  readonly #stored: string;
  #dueInMs = Infinity;

  constructor(transaction: Transaction, notifier: Notifier, thingId: string | null) {
    this.transaction = transaction;
    this.thingId = thingId;
    this.twin = thingId === null ? undefined : findThing(transaction, thingId);
    this.#notifier = notifier;
    const stored = transaction.get(watchRecords, watchesKey(thingId));
    for (const [ruleId, watch] of Object.entries(stored?.byRule ?? {}))
      this.watches.set(ruleId, { ...watch });
    this.#stored = stringifyJson(stored?.byRule ?? {});
    if (!stored || stored.created === this.#created) return;
    for (const [ruleId, watch] of this.watches) this.end(ruleId, watch, 'thing-deleted');
    this.watches.clear();
  }

  watchOf({ rule, subject }: Judge): Watch {
    const watch = this.watches.get(rule.id) ?? { since: rule.since, subject, fired: 0, kept: 0 };
    this.watches.set(rule.id, watch);
    return watch;
  }

  firing(ruleId: string, number: number | undefined): Firing | undefined {
    if (number === undefined) return undefined;
    return this.transaction.get(firings, firingKey({ thingId: this.thingId, ruleId, number }));
  }

  write(firing: Firing): void {
    this.transaction.write(firings, firingKey(firing), firing);
  }

  lookAgainIn(ms: number): void {
    this.#dueInMs = Math.min(this.#dueInMs, ms);
  }

  /** Makes `episode` the rule's present one, and fires, amends or closes its alert to match. */
  setEpisode(judge: Judge, episode: Episode, isLate = false): void {
    const watch = this.watchOf(judge);
    const firing = this.record(judge, episode, this.firing(judge.rule.id, watch.open), isLate);
    watch.episode = episode.endedAt === undefined ? episode : undefined;
    watch.open = firing?.resolvedAt === null ? firing.number : undefined;
  }

  /** Stores what an episode amounts to, in `stored` if that is its firing. */
  record(judge: Judge, episode: Episode, stored: Firing | undefined, isLate: boolean): Firing | undefined {
    const { startedAt, firedAt, endedAt } = episode;
    if (firedAt === undefined) return stored && this.close(stored, 'withdrawn', endedAt);
    const peak = judge.measure.sign === 0 ? null : numberOf(episode.peak);
    let firing = stored ?? this.#fire(judge, episode, firedAt, peak, isLate);
    if (firing.startedAt !== startedAt || firing.firedAt !== firedAt || firing.peak !== peak) {
      firing = { ...firing, startedAt, firedAt, peak };
      this.write(firing);
    }
    return endedAt === undefined ? firing : this.close(firing, 'recovered', endedAt);
  }

  /** A firing that has ended already is only corrected, so each gets one closing message. */
  close(firing: Firing, reason: EndReason, at = this.transaction.now): Firing {
    if (firing.resolvedAt === at && firing.reason === reason) return firing;
    const ended = { ...firing, resolvedAt: at, reason };
    const closed = firing.resolvedAt === null ? this.#notifier.close(this.transaction, ended) : ended;
    this.write(closed);
    return closed;
  }

  /** Ends what the rule has under way, for a cause that is no reading. */
  end(ruleId: string, watch: Watch, reason: EndReason): void {
    const firing = this.firing(ruleId, watch.open);
    if (firing) this.close(firing, reason);
    Object.assign(watch, { episode: undefined, open: undefined, previous: undefined, lateFrom: undefined });
  }

  followUp(judge: Judge, stored: Firing): Firing {
    const [firing, dueInMs] = this.#notifier.followUp(
      this.transaction,
      stored,
      judge.rule,
      this.watchOf(judge),
    );
    if (firing !== stored) this.write(firing);
    this.lookAgainIn(dueInMs);
    return firing;
  }

  save(): Standing {
    const kept = [...this.watches].filter(
      ([, watch]) => isActive(watch) || watch.kept > 0 || watch.previous || watch.staleValue !== undefined,
    );
    const byRule = Object.fromEntries(kept);
    if (stringifyJson(byRule) !== this.#stored) {
      const watches = kept.length > 0 ? { created: this.#created, byRule } : null;
      this.transaction.write(watchRecords, watchesKey(this.thingId), watches);
    }
    return {
      thingId: this.thingId,
      activeRules: kept.filter(([, watch]) => isActive(watch)).map(([ruleId]) => ruleId),
      dueInMs: this.#dueInMs,
      hasLateReadings: kept.some(([, { lateFrom }]) => lateFrom !== undefined),
    };
  }

  get #created(): number {
    return this.twin?.created ?? 0;
  }

  #fire(judge: Judge, episode: Episode, firedAt: number, peak: number | null, isLate: boolean): Firing {
    const { id: ruleId, name: ruleName, severity, condition, filter, since, author } = judge.rule;
    const watch = this.watchOf(judge);
    watch.fired++;
    watch.kept++;
    const latest = this.firing(ruleId, watch.latest);
    // Late readings can show a firing that lies before the latest.
    const isEarlier =
      latest && episode.endedAt !== undefined && (latest.resolvedAt === null || latest.firedAt > firedAt);
    if (latest)
      this.write(isEarlier ? { ...latest, timesFired: watch.fired } : { ...latest, superseded: true });
    if (!isEarlier) watch.latest = watch.fired;
    const firing: Firing = {
      ruleId,
      thingId: this.thingId,
      number: watch.fired,
      created: this.#created,
      ruleName,
      severity,
      condition,
      filter,
      since,
      author,
      message: isOnValue(condition) ? describeBreach(condition, episode.value) : String(episode.value),
      value: numberOf(episode.value),
      peak,
      startedAt: episode.startedAt,
      firedAt,
      resolvedAt: null,
      timesFired: watch.fired,
      late: isLate || undefined,
      typed: episode.typed ? watch.typed : undefined,
      superseded: isEarlier || undefined,
    };
    this.write(firing);
    return this.followUp(judge, firing);
  }
}
