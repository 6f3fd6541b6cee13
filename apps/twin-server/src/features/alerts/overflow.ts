import { collect } from '../../storage/contract/scan.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { AlertEngine } from './engine.ts';
import type { Notifier } from './notifier.ts';
import {
  ACTIVE_RULE,
  activeWatches,
  type Firing,
  firingKey,
  firings,
  ruleRecords,
  watchesKey,
  watchRecords,
} from './record.ts';

/** The firing of this number, which belongs to no thing, stands for all that found no room. */
const NUMBER = 0;
/** It ends when this share of the room is taken, so that it does not come and go at the limit. */
const ENDS_BELOW = 0.9;

type Parts = Pick<Foundation, 'data' | 'log'> & { readonly engine: AlertEngine; readonly notifier: Notifier };

/** One alert in place of the many, for a rule that more things breach than it may have alerts. */
export class Overflow {
  readonly #parts: Parts;
  readonly #announced = new Set<string>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async announce(): Promise<void> {
    const { data, log, engine, notifier } = this.#parts;
    for (const ruleId of engine.active.turnedAway) {
      const rule = engine.judges.byRule.get(ruleId)?.rule;
      if (!rule || this.#announced.has(ruleId)) continue;
      const { name: ruleName, severity, condition, author } = rule;
      await data.transact((transaction) => {
        const id = { thingId: null, ruleId, number: NUMBER };
        const before = transaction.get(firings, firingKey(id));
        if (before?.resolvedAt === null) return;
        const firing: Firing = {
          ...id,
          created: 0,
          ruleName,
          severity,
          condition,
          author,
          message: 'More things are in breach than can have an alert of their own',
          value: null,
          peak: null,
          startedAt: transaction.now,
          firedAt: transaction.now,
          resolvedAt: null,
          timesFired: (before?.timesFired ?? 0) + 1,
        };
        transaction.write(firings, firingKey(id), notifier.followUp(transaction, firing, rule)[0]);
      });
      this.#announced.add(ruleId);
      log.warn(
        { rule: ruleName },
        'A rule has no room for more alerts; TWINSEAL_MAX_ALERTS_PER_RULE sets the limit',
      );
    }
  }

  /** Call it after a sweep, which has given the free room to things that waited. */
  async closeEnded(): Promise<void> {
    const { data, engine, notifier } = this.#parts;
    const { active } = engine;
    const count = (term: string): Promise<number> =>
      data.count(watchRecords, { index: activeWatches, prefix: term });
    for (const { key, value } of await collect(data, firings, { prefix: watchesKey(null) })) {
      const { ruleId, number, resolvedAt } = value;
      if (number !== NUMBER || resolvedAt !== null) continue;
      const isEnabled = engine.judges.byRule.has(ruleId);
      if (isEnabled && (await count(ACTIVE_RULE + ruleId)) >= active.perRule * ENDS_BELOW) continue;
      if (isEnabled && (await count(ACTIVE_RULE)) >= active.total * ENDS_BELOW) continue;
      await data.transact((transaction) => {
        const firing = transaction.get(firings, key);
        if (firing?.resolvedAt !== null) return;
        const unjudged = transaction.get(ruleRecords, ruleId) ? 'rule-paused' : 'rule-deleted';
        const ended: Firing = {
          ...firing,
          resolvedAt: transaction.now,
          reason: isEnabled ? 'recovered' : unjudged,
        };
        transaction.write(firings, key, notifier.close(transaction, ended));
      });
      active.turnedAway.delete(ruleId);
    }
    this.#announced.clear();
    for (const ruleId of active.turnedAway) {
      if (active.hasRoom(ruleId)) active.turnedAway.delete(ruleId);
      else this.#announced.add(ruleId);
    }
  }
}
