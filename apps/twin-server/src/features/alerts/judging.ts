import { getAt } from '../../base/json/pointer.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { legacyRecords } from '../../core/devices/legacy-record.ts';
import { allowedSilence, linkStatuses } from '../../core/devices/link-status.ts';
import { deviceRecords, isActive as isActiveDevice } from '../../core/devices/record.ts';
import { KINDS } from '../../core/events/kinds.ts';
import { groupsOf, isOpen } from '../../core/events/record.ts';
import type { LiveThing } from '../../core/twins/record.ts';
import { logLedgers } from '../../link/backlog/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { findingOf, isOnValue, zoneOf } from './conditions.ts';
import { advance, type Episode, matured } from './episode.ts';
import type { Judge } from './judge.ts';
import { isActive, type RuleRecord, ruleRecords, type Watch } from './record.ts';
import type { Sample, TwinChange } from './samples.ts';
import type { EndReason, ValueCondition } from './schemas.ts';
import type { ThingAlerts } from './thing-alerts.ts';

/** A reading that arrives this long after it was taken has waited on its device, and more may follow. */
const DELAYED_MS = 3000;
/** An alert is late if its readings came this long after it was due, or the server got to it a minute later. */
const LATE_READING_MS = 5000;
const LATE_SERVER_MS = 60_000;
/** A timer leaves this much time for a reading that was taken just before it ran out. */
const IN_FLIGHT_MS = 300;
/** After the server could not listen, devices get this long to hand in readings, and to be heard at all. */
const HAND_IN_MS = 10_000;
const RECONNECT_MS = 120_000;

export interface Circumstances {
  /** The enabled rules, by id. */
  readonly judges: ReadonlyMap<string, Judge>;
  /** For how long the server has been able to hear devices without a break. */
  readonly listeningMs: number;
  /** Takes a place for a new episode, unless the rule or the server has too many. */
  admit(ruleId: string): boolean;
}

export function hasDevice(reader: Reader, thingId: string): boolean {
  return (
    isActiveDevice(reader.get(deviceRecords, thingId)) || reader.get(legacyRecords, thingId) !== undefined
  );
}

/** Whether the device has handed in only a part of its flash log. */
export function hasBacklog(reader: Reader, thingId: string): boolean {
  const ledger = reader.get(logLedgers, thingId);
  return ledger !== undefined && ledger.next < ledger.end;
}

function isDeferring({ deferredAt, lateFrom }: Watch): boolean {
  return deferredAt !== undefined && lateFrom !== undefined;
}

/** Applies the rules to one thing, within a transaction. */
export class Judging {
  readonly #alerts: ThingAlerts;
  readonly #circumstances: Circumstances;
  readonly #now: number;
  /** The judges that cover the thing. */
  readonly #judges: Judge[];
  /** The rules for which the thing holds a place. One serves all its episodes, since they follow each other. */
  readonly #placed = new Set<string>();

  /** It first closes the alerts that a change of rule, rights or thing has ended. */
  constructor(alerts: ThingAlerts, circumstances: Circumstances, candidates: readonly Judge[]) {
    this.#alerts = alerts;
    this.#circumstances = circumstances;
    this.#now = alerts.transaction.now;
    const { transaction, thingId, twin, watches } = alerts;
    this.#judges = candidates.filter((judge) => {
      if (thingId !== null && !twin) return false;
      return judge.covers(transaction, twin ?? null) ?? watches.has(judge.rule.id);
    });
    for (const [ruleId, watch] of watches) {
      if (watch.episode) this.#placed.add(ruleId);
      const judge = circumstances.judges.get(ruleId);
      if (judge && this.#judges.includes(judge)) this.#followRule(judge, watch);
      else if (isActive(watch) || watch.previous) {
        alerts.end(ruleId, watch, whyUncovered(transaction.get(ruleRecords, ruleId), watch));
      }
    }
  }

  /** Judges changes of the thing, in their order. */
  take(changes: readonly TwinChange[]): void {
    const { twin } = this.#alerts;
    for (const judge of this.#judges) {
      const { sampler, rule } = judge;
      if (!twin || !sampler || !isOnValue(rule.condition)) continue;
      for (const { change, revision } of changes) {
        if (change.at < twin.created && clock.since(change.at) > clock.since(twin.created)) continue;
        const [late, current] = [sampler.late(change), sampler.current(change)];
        if (late) this.#noteLate(judge, rule.condition, late);
        if (!current || this.#defers(judge, current, 'isCopy' in change)) continue;
        this.#takeSample(judge, rule.condition, current, change.at, revision);
      }
    }
  }

  /**
   * Judges what no reading announces: silence, security events, durations and follow-ups.
   * `settled` is the twin at a moment up to which every change has been taken.
   */
  review(settled: LiveThing | undefined): void {
    for (const judge of this.#judges) {
      const { condition } = judge.rule;
      if (condition.type === 'silence') this.#reviewSilence(judge, condition.forSeconds);
      else if (condition.type === 'security') this.#reviewSecurity(judge, condition.kinds);
      else this.#reviewValue(judge, condition, settled);
      const open = this.#alerts.firing(judge.rule.id, this.#alerts.watches.get(judge.rule.id)?.open);
      if (open) this.#alerts.followUp(judge, open);
    }
  }

  #hasPlace({ rule: { id } }: Judge): boolean {
    if (!this.#placed.has(id) && this.#circumstances.admit(id)) this.#placed.add(id);
    return this.#placed.has(id);
  }

  #followRule(judge: Judge, watch: Watch): void {
    const { rule, subject, sampler } = judge;
    const alerts = this.#alerts;
    if (watch.episode && sampler) watch.episode = this.#restamped(watch.episode);
    if (watch.since === rule.since) return;
    if (watch.subject !== subject || !this.#stillHolds(judge, watch))
      alerts.end(rule.id, watch, 'rule-changed');
    Object.assign(watch, { since: rule.since, subject, lateFrom: undefined });
    const open = alerts.firing(rule.id, watch.open);
    if (open) alerts.write({ ...open, since: rule.since });
  }

  /** Whether an episode goes on under the rule's new condition. */
  #stillHolds(judge: Judge, { episode, open }: Watch): boolean {
    const { sampler, rule } = judge;
    const { twin } = this.#alerts;
    if (!episode) return true;
    if (rule.condition.type === 'security') return this.#openEvent(rule.condition.kinds) !== undefined;
    if (!twin) return false;
    if (!sampler || !isOnValue(rule.condition)) return judge.suspects(twin, this.#now);
    // The twin does not show a rate, nor what the device said before someone typed over it.
    const isUnknown = rule.condition.type === 'rate' || this.#alerts.firing(rule.id, open)?.typed;
    const zone = zoneOf(rule.condition, isUnknown ? episode.peak : getAt(twin.thing, sampler.path));
    return zone !== 'clear' && (zone !== 'hold' || open !== undefined);
  }

  /** A reading that comes ahead of a backlog must not complete a duration across the gap that it leaves. */
  #defers({ rule, measure }: Judge, { time }: Sample, isCopy: boolean): boolean {
    const { transaction, thingId, watches } = this.#alerts;
    const watch = watches.get(rule.id);
    if (!watch?.episode || watch.episode.firedAt !== undefined) return false;
    const { startedAt } = watch.episode;
    if (time < startedAt + measure.forMs) return false;
    if (!isCopy && !isDeferring(watch) && !hasBacklog(transaction, thingId ?? '')) return false;
    if (!isDeferring(watch)) watch.deferredAt = this.#now;
    watch.lateFrom = Math.min(watch.lateFrom ?? startedAt, startedAt);
    return true;
  }

  #takeSample(judge: Judge, condition: ValueCondition, sample: Sample, at: number, revision?: number): void {
    const alerts = this.#alerts;
    const watch = alerts.watchOf(judge);
    if (revision !== undefined && revision <= (watch.revision ?? 0)) return;
    const { episode: before, previous } = watch;
    const isTyped = sample.user !== undefined && hasDevice(alerts.transaction, alerts.thingId ?? '');
    const finding = findingOf(condition, sample, isTyped, watch);
    const episode = finding ? advance(before, finding, judge.measure) : before;
    watch.staleValue = undefined;
    if (!before && episode && !this.#hasPlace(judge)) return;
    if (episode && isTyped) this.#noteTyped(judge, watch, sample, at);
    if (episode && at - sample.time > DELAYED_MS) watch.delayedAt = at;
    if (episode && episode !== before) this.#setEpisode(judge, watch, episode);
    if (episode !== before || watch.previous !== previous || isTyped) watch.revision = revision;
  }

  #noteTyped({ rule }: Judge, watch: Watch, { user = '' }: Sample, at: number): void {
    const alerts = this.#alerts;
    watch.typed = { by: user, at };
    const open = alerts.firing(rule.id, watch.open);
    if (open) alerts.write({ ...open, typed: watch.typed });
    const thingId = alerts.thingId ?? undefined;
    audit(alerts.transaction, { actor: user, action: 'alert.value-typed', thingId, target: rule.name });
  }

  /** A harmless value can only matter beside an episode or a firing. */
  #noteLate(judge: Judge, condition: ValueCondition, { time, value }: Sample): void {
    const watch = this.#alerts.watchOf(judge);
    const matters = condition.type === 'rate' || zoneOf(condition, value) === 'breach';
    if (matters || isActive(watch) || watch.kept > 0) watch.lateFrom = Math.min(watch.lateFrom ?? time, time);
  }

  #reviewValue(judge: Judge, condition: ValueCondition, settled: LiveThing | undefined): void {
    const { twin, thingId, transaction, watches } = this.#alerts;
    const path = judge.sampler?.path ?? [];
    // A value that stood before the rule covered the thing counts from now.
    if (twin && settled && !watches.get(judge.rule.id)?.episode && judge.suspects(twin, this.#now)) {
      const value = getAt(twin.thing, path) ?? null;
      if (value === watches.get(judge.rule.id)?.staleValue) return;
      if (value !== getAt(settled.thing, path) || !this.#hasPlace(judge)) return;
      const typed = (twin.lastSeen === null && hasDevice(transaction, thingId ?? '')) || undefined;
      this.#alerts.setEpisode(
        judge,
        matured({ startedAt: this.#now, value, peak: value, typed }, this.#now, judge.measure),
      );
    }
    const watch = watches.get(judge.rule.id);
    if (!watch?.episode || watch.episode.firedAt !== undefined || isDeferring(watch)) return;
    const waitMs = Math.max(
      watch.episode.startedAt + judge.measure.forMs + IN_FLIGHT_MS - this.#now,
      DELAYED_MS - clock.since(watch.delayedAt ?? 0, this.#now),
      Math.min((condition.forSeconds ?? 0) * 1000, HAND_IN_MS) - this.#circumstances.listeningMs,
    );
    if (waitMs > 0) this.#alerts.lookAgainIn(waitMs);
    else if (!settled) this.#alerts.lookAgainIn(0);
    else this.#setEpisode(judge, watch, matured(watch.episode, this.#now, judge.measure));
  }

  #reviewSilence(judge: Judge, seconds: number): void {
    const alerts = this.#alerts;
    const { twin, transaction } = alerts;
    if (!twin || twin.lastSeen === null) return;
    const { lastSeen, thing } = twin;
    const episode = alerts.watches.get(judge.rule.id)?.episode;
    if (episode?.startedAt === lastSeen) return;
    if (episode) alerts.setEpisode(judge, { ...episode, endedAt: lastSeen });
    if (!judge.suspects(twin, this.#now)) return;
    const chanceMs = Math.max(allowedSilence(transaction.get(linkStatuses, thing.thingId)), RECONNECT_MS);
    const waitMs = Math.min(seconds * 1000, chanceMs) - this.#circumstances.listeningMs;
    if (waitMs > 0) alerts.lookAgainIn(waitMs);
    else this.#fireNow(judge, lastSeen, `Silent for more than ${seconds} s`);
  }

  #reviewSecurity(judge: Judge, kinds: readonly string[] | undefined): void {
    const episode = this.#alerts.watches.get(judge.rule.id)?.episode;
    const title = this.#openEvent(kinds);
    if (episode && !title) this.#alerts.setEpisode(judge, { ...episode, endedAt: this.#now });
    if (!episode && title) this.#fireNow(judge, this.#now, title);
  }

  #openEvent(kinds: readonly string[] | undefined): string | undefined {
    const groups = groupsOf(this.#alerts.transaction, this.#alerts.thingId);
    const group = groups.find((each) => isOpen(each) && (!kinds?.length || kinds.includes(each.kind)));
    return group && KINDS[group.kind].title;
  }

  #fireNow(judge: Judge, startedAt: number, message: string): void {
    if (!this.#hasPlace(judge)) return;
    this.#alerts.setEpisode(judge, { startedAt, firedAt: this.#now, value: message, peak: null });
  }

  #setEpisode(judge: Judge, { delayedAt = 0 }: Watch, episode: Episode): void {
    const { firedAt = Infinity } = episode;
    const isLate = delayedAt - firedAt > LATE_READING_MS || this.#now - firedAt > LATE_SERVER_MS;
    this.#alerts.setEpisode(judge, episode, isLate);
  }

  /** Moves an episode's times along with a step of the clock, so that they compare with new readings. */
  #restamped(episode: Episode): Episode {
    const shift = this.#now - clock.since(episode.startedAt, this.#now) - episode.startedAt;
    if (shift === 0) return episode;
    const { startedAt, firedAt } = episode;
    return {
      ...episode,
      startedAt: startedAt + shift,
      firedAt: firedAt === undefined ? firedAt : firedAt + shift,
    };
  }
}

function whyUncovered(rule: RuleRecord | undefined, watch: Watch): EndReason {
  if (!rule) return 'rule-deleted';
  if (!rule.enabled) return 'rule-paused';
  return rule.since === watch.since ? 'out-of-scope' : 'rule-changed';
}
