import type { Standing } from './thing-alerts.ts';

/** Late readings are judged once no more have come for a moment, since judging reads the thing's trail. */
const LATE_QUIET_MS = 2000;
const LATE_LONGEST_MS = 5 * 60_000;
/** A rule always gets this many episodes, so that a crowd under other rules cannot hide its first. */
const ASSURED_PER_RULE = 20;
const TOTAL_IN_RULES = 10;

/** Which of this server's things have an episode under way, and when each must be looked at. */
export class ActiveThings {
  /** The most episodes of one rule, and of all together. */
  readonly perRule: number;
  readonly total: number;
  /** The rules that found no room for an episode. */
  readonly turnedAway = new Set<string>();
  readonly #rulesByThing = new Map<string | null, readonly string[]>();
  readonly #counts = new Map<string, number>();
  #count = 0;
  /** On the monotonic clock. */
  readonly #dueAt = new Map<string | null, number>();
  readonly #late = new Map<string, { readonly firstAt: number; lastAt: number }>();

  constructor(perRule: number) {
    this.perRule = perRule;
    this.total = perRule * TOTAL_IN_RULES;
  }

  has(thingId: string | null, ruleId?: string): boolean {
    const rules = this.#rulesByThing.get(thingId);
    return rules !== undefined && (ruleId === undefined || rules.includes(ruleId));
  }

  /** Gives out the free places to one transaction. They are taken for good only by `update`. */
  admission(): { admit(ruleId: string): boolean; turnedAway: ReadonlySet<string> } {
    const [taken, turnedAway] = [new Map<string, number>(), new Set<string>()];
    let takenByAll = 0;
    const admit = (ruleId: string): boolean => {
      const count = taken.get(ruleId) ?? 0;
      if (!this.hasRoom(ruleId, count, takenByAll)) {
        turnedAway.add(ruleId);
        return false;
      }
      taken.set(ruleId, count + 1);
      takenByAll++;
      return true;
    };
    return { admit, turnedAway };
  }

  hasRoom(ruleId: string, taken = 0, takenByAll = 0): boolean {
    const count = (this.#counts.get(ruleId) ?? 0) + taken;
    return count < this.perRule && (count < ASSURED_PER_RULE || this.#count + takenByAll < this.total);
  }

  /** Whether a breach of the rule can change anything now. */
  isOpenTo(ruleId: string): boolean {
    return !this.turnedAway.has(ruleId) || this.hasRoom(ruleId);
  }

  update({ thingId, activeRules, dueInMs, hasLateReadings }: Standing): void {
    this.#tally(this.#rulesByThing.get(thingId) ?? [], -1);
    this.#tally(activeRules, 1);
    if (activeRules.length > 0) this.#rulesByThing.set(thingId, activeRules);
    else this.#rulesByThing.delete(thingId);
    if (dueInMs < Infinity) this.lookAt(thingId, dueInMs);
    if (thingId === null) return;
    if (!hasLateReadings) this.#late.delete(thingId);
    else if (!this.#late.has(thingId))
      this.#late.set(thingId, { firstAt: performance.now(), lastAt: performance.now() });
  }

  lookAt(thingId: string | null, inMs = 0): void {
    this.#dueAt.set(thingId, Math.min(this.#dueAt.get(thingId) ?? Infinity, performance.now() + inMs));
  }

  lookAtAll(): void {
    for (const thingId of this.#rulesByThing.keys()) this.lookAt(thingId);
  }

  noteLateReading(thingId: string): void {
    const late = this.#late.get(thingId);
    if (late) late.lastAt = performance.now();
  }

  takeDue(): (string | null)[] {
    const now = performance.now();
    const due: (string | null)[] = [];
    for (const [thingId, dueAt] of this.#dueAt) if (dueAt <= now) due.push(thingId);
    for (const thingId of due) this.#dueAt.delete(thingId);
    return due;
  }

  /** Whether the thing's late readings have waited as long as they may. */
  isOverdue(thingId: string): boolean {
    return performance.now() - (this.#late.get(thingId)?.firstAt ?? 0) >= LATE_LONGEST_MS;
  }

  withSettledLateReadings(): string[] {
    const now = performance.now();
    return [...this.#late]
      .filter(([, { firstAt, lastAt }]) => now - lastAt >= LATE_QUIET_MS || now - firstAt >= LATE_LONGEST_MS)
      .map(([thingId]) => thingId);
  }

  #tally(ruleIds: readonly string[], step: number): void {
    for (const ruleId of ruleIds) this.#counts.set(ruleId, (this.#counts.get(ruleId) ?? 0) + step);
    this.#count += step * ruleIds.length;
  }
}
