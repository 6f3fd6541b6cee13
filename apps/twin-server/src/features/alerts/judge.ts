import { getAt, type Path } from '../../base/json/pointer.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import { KINDS } from '../../core/events/kinds.ts';
import { eventGroups, groupsOf, isOpen } from '../../core/events/record.ts';
import { concern } from '../../core/events/views.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { createMatcher, type Matcher } from '../../core/search/matcher.ts';
import type { Guard } from '../../core/twins/guard.ts';
import { isLive, type LiveThing, type ThingRecord, things } from '../../core/twins/record.ts';
import type { Reader, Store } from '../../storage/contract/collection.ts';
import type { RuleRecord } from './record.ts';
import { thresholdVerdict, type Verdict, zoneOf } from './verdict.ts';
import { watchedPath } from './views.ts';

const CLEAR: Verdict = { zone: 'clear' };

export interface JudgeParts {
  readonly data: Store;
  readonly vault: Reader;
  readonly guard: Guard;
}

/** One rule, made ready to judge things with the eyes of its author. */
export class Judge {
  readonly rule: RuleRecord;
  readonly author: Principal | undefined;
  readonly #parts: JudgeParts;
  readonly #path: Path;
  readonly #visible: ((record: LiveThing) => ReturnType<Matcher['match']>) | undefined;

  constructor(parts: JudgeParts, rule: RuleRecord, author: Principal | undefined) {
    this.rule = rule;
    this.author = author;
    this.#parts = parts;
    this.#path = rule.condition.type === 'threshold' ? watchedPath(rule.condition) : [];
    const { match } = createMatcher({ filter: rule.filter });
    this.#visible =
      author && rule.enabled
        ? (record) => {
            const readable = parts.guard.rights(author, record).readThing;
            return readable.any ? match(record, readable) : undefined;
          }
        : undefined;
  }

  /** Runs for every reading, so it compares two values and does nothing else. */
  isMovedBy(thingId: string, before: ThingRecord | undefined, after: ThingRecord | undefined): boolean {
    const { condition, thingId: only } = this.rule;
    if (condition.type !== 'threshold' || !this.#visible || (only !== undefined && only !== thingId))
      return false;
    return (
      zoneOf(condition, getAt(before?.thing, this.#path)) !==
      zoneOf(condition, getAt(after?.thing, this.#path))
    );
  }

  /** The things that may be in breach, found with no policy check. Any other is certainly not. */
  suspects(now: number): (string | null)[] {
    const { condition, thingId: only } = this.rule;
    const { data } = this.#parts;
    if (!this.#visible) return [];
    if (only !== undefined) return [only];
    if (condition.type === 'security') {
      return [...data.all(eventGroups).values()].filter(isOpen).map(({ thingId }) => thingId);
    }
    const suspects: string[] = [];
    for (const [thingId, { thing, lastSeen }] of data.all(things)) {
      const isSuspect =
        condition.type === 'threshold'
          ? zoneOf(condition, getAt(thing, this.#path)) === 'breach'
          : now - (lastSeen ?? now) >= condition.forSeconds * 1000;
      if (isSuspect) suspects.push(thingId);
    }
    return suspects;
  }

  /** `listeningSince` is when this server began to watch: it cannot know of a silence before then. */
  verdict(
    thingId: string | null,
    record: ThingRecord | undefined,
    now: number,
    listeningSince: number,
  ): Verdict {
    const { condition, thingId: only, filter } = this.rule;
    if (!this.#visible || (only !== undefined && only !== thingId)) return CLEAR;
    if (thingId === null) return filter === undefined ? this.#security(null) : CLEAR;
    if (!isLive(record)) return CLEAR;
    const thing = this.#visible(record);
    if (!thing) return CLEAR;
    if (condition.type === 'threshold') return thresholdVerdict(condition, getAt(thing, this.#path));
    if (condition.type === 'security') return this.#security(thingId);
    return this.#silence(record, condition.forSeconds, now, listeningSince);
  }

  #silence({ thing, lastSeen }: LiveThing, seconds: number, now: number, listeningSince: number): Verdict {
    if (lastSeen === null || now - lastSeen < seconds * 1000) return CLEAR;
    if (this.#parts.vault.get(deviceRecords, thing.thingId)?.revocation) return CLEAR;
    if (now - listeningSince < seconds * 1000) return { zone: 'hold' };
    return { zone: 'breach', forMs: 0, message: `Silent for more than ${seconds} s`, value: null };
  }

  #security(thingId: string | null): Verdict {
    const { condition } = this.rule;
    const { data } = this.#parts;
    if (condition.type !== 'security' || !this.author) return CLEAR;
    const kinds = condition.kinds?.length ? condition.kinds : undefined;
    const group = groupsOf(data, thingId).find(
      (each) => isOpen(each) && (kinds?.includes(each.kind) ?? true),
    );
    if (!group || concern(data, this.author, thingId) === 'none') return CLEAR;
    return { zone: 'breach', forMs: 0, message: KINDS[group.kind].title, value: null };
  }
}
