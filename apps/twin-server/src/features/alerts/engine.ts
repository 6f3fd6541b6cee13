import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../../base/errors.ts';
import { inGroups } from '../../base/pacing.ts';
import { eventGroups, isOpen } from '../../core/events/record.ts';
import type { Users } from '../../core/identity/users.ts';
import { type ThingRecord, things } from '../../core/twins/record.ts';
import type { Channels } from '../../outbound/channels/channels.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { Judge, type JudgeParts } from './judge.ts';
import { type AlertRecord, alertId, alertRecords, isFiring, ruleRecords } from './record.ts';
import { judged, type Verdict } from './verdict.ts';
import { describeAlert } from './views.ts';

/** A sweep of the whole fleet waits this many times as long as the last one took. */
const SWEEP_REST_FACTOR = 20;
const LONGEST_REST_MS = 30_000;
const KEEP_RESOLVED_MS = 30 * 86_400_000;

type Parts = Pick<Foundation, 'data' | 'vault' | 'cluster' | 'log'> &
  JudgeParts & { readonly users: Users; readonly channels: Channels };

/**
 * Runs the rules, on the leading server. A commit that crosses a limit is judged at once, so that no
 * spike is missed. Sweeps judge what changes with no commit: time, rules and policies.
 */
export class AlertEngine {
  readonly #parts: Parts;
  #judges: Judge[] = [];
  readonly #listeningSince = Date.now();
  #nextSweepAt = 0;
  #rulesChanged = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    const { data, cluster } = parts;
    this.#prepareJudges();
    data.watch(ruleRecords, () => {
      this.#prepareJudges();
      this.#rulesChanged = true;
    });
    data.watch(things, ({ key, at, before, after }) => {
      for (const judge of this.#judges) {
        if (judge.isMovedBy(key, before, after) && cluster.leads) this.#react(judge, key, after, at);
      }
    });
    data.watch(eventGroups, ({ at, before, after }) => {
      if (!after || !cluster.leads || isOpen(after) === (before !== undefined && isOpen(before))) return;
      for (const judge of this.#judges) {
        if (judge.rule.condition.type === 'security')
          this.#react(judge, after.thingId, this.#twin(after.thingId), at);
      }
    });
  }

  /** Ends the durations that have run out, and sweeps if that is due. */
  async tick(): Promise<void> {
    const { data, cluster } = this.#parts;
    if (!cluster.leads || this.#judges.length === 0) return;
    this.#prepareJudges();
    const [judges, startedAt] = [this.#judges, Date.now()];
    const sweeps = this.#rulesChanged || startedAt >= this.#nextSweepAt;
    this.#rulesChanged = false;
    const subjects = new Map(judges.map(({ rule }) => [rule.id, new Set<string | null>()]));
    for (const { ruleId, thingId, pendingSince } of data.all(alertRecords).values()) {
      if (sweeps || pendingSince !== undefined) subjects.get(ruleId)?.add(thingId);
    }
    for (const judge of judges) {
      const thingIds = new Set([
        ...(subjects.get(judge.rule.id) ?? []),
        ...(sweeps ? judge.suspects(startedAt) : []),
      ]);
      await inGroups([...thingIds], (thingId) => this.#review(judge, thingId));
      if (sweeps) await nextTurn();
    }
    if (sweeps)
      this.#nextSweepAt =
        Date.now() + Math.min((Date.now() - startedAt) * SWEEP_REST_FACTOR, LONGEST_REST_MS);
  }

  #review(judge: Judge, thingId: string | null): Promise<void> | undefined {
    const { data } = this.#parts;
    const now = Date.now();
    const verdict = this.#verdict(judge, thingId, this.#twin(thingId), now);
    const alert = data.get(alertRecords, alertId(judge.rule.id, thingId));
    if (alert ? judged(alert, verdict, now) === alert && !isSpent(alert, now) : verdict.zone !== 'breach')
      return undefined;
    return data.transact((transaction) => this.#apply(transaction, judge, thingId, verdict, now));
  }

  /** Always through a transaction, since the one for the previous reading may not have committed yet. */
  #react(judge: Judge, thingId: string | null, record: ThingRecord | undefined, at: number): void {
    const verdict = this.#verdict(judge, thingId, record, at);
    this.#parts.data
      .transact((transaction) => this.#apply(transaction, judge, thingId, verdict, at))
      .catch((error: unknown) =>
        this.#parts.log.warn(`An alert waits for the next sweep: ${messageOf(error)}`),
      );
  }

  #apply(
    transaction: Transaction,
    { rule }: Judge,
    thingId: string | null,
    verdict: Verdict,
    at: number,
  ): void {
    if (transaction.get(ruleRecords, rule.id) !== rule) return;
    const id = alertId(rule.id, thingId);
    const stored = transaction.get(alertRecords, id);
    const before = stored ?? { ruleId: rule.id, thingId, timesFired: 0 };
    const after = judged(before, verdict, at);
    if (isSpent(after, at)) {
      if (stored) transaction.write(alertRecords, id, null);
      return;
    }
    if (after !== before) transaction.write(alertRecords, id, after);
    if (!after.episode || isFiring(after) === isFiring(before)) return;
    if (rule.webhookId === undefined) return;
    const alert = describeAlert(rule, after, after.episode);
    this.#parts.channels.send(transaction, rule.webhookId, {
      notice: { title: rule.name, lines: [alert.message], link: '', urgency: rule.severity, recipients: [] },
      payload: { version: 1, type: `alert.${alert.state}`, alert },
    });
  }

  #verdict(judge: Judge, thingId: string | null, record: ThingRecord | undefined, now: number): Verdict {
    try {
      return judge.verdict(thingId, record, now, this.#listeningSince);
    } catch (error) {
      // A filter can be too costly for one twin, which must not stop the rule for the others.
      this.#parts.log.debug({ thingId }, `An alert rule could not be judged: ${messageOf(error)}`);
      return { zone: 'hold' };
    }
  }

  #twin(thingId: string | null): ThingRecord | undefined {
    return thingId === null ? undefined : this.#parts.data.get(things, thingId);
  }

  #prepareJudges(): void {
    const { data, users } = this.#parts;
    this.#judges = [...data.all(ruleRecords).values()].map((rule) => {
      const author = users.principal(rule.author);
      const known = this.#judges.find((judge) => judge.rule === rule && judge.author === author);
      return known ?? new Judge(this.#parts, rule, author);
    });
  }
}

/** Nothing is under way, and there is no recent episode to show. */
function isSpent({ pendingSince, episode }: AlertRecord, now: number): boolean {
  if (pendingSince !== undefined) return false;
  return !episode || (episode.resolvedAt !== null && now - episode.resolvedAt > KEEP_RESOLVED_MS);
}
