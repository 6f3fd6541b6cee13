import { clock } from '../../base/time/clock.ts';
import { eventGroups, openEvents } from '../../core/events/record.ts';
import { findThing, isLive, type LiveThing, things } from '../../core/twins/record.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { AlertEngine } from './engine.ts';
import type { Overflow } from './overflow.ts';

/** A sweep rests for a multiple of the time that the last one took, and at least for the given ms. */
const RESTS = {
  afterChange: { factor: 5, leastMs: 0 },
  volatileFilter: { factor: 20, leastMs: 1000 },
  routine: { factor: 500, leastMs: 30_000 },
};

type Parts = Pick<Foundation, 'data' | 'cluster'> & {
  readonly engine: AlertEngine;
  readonly overflow: Overflow;
};

/** Finds the things that are in breach without a change of their own: under a new rule, or a new policy. */
export class Sweep {
  /** Set when a policy has changed. */
  rightsChanged = false;
  readonly #parts: Parts;
  #endedAt = 0;
  #tookMs = 0;
  #isStopped = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  stop(): void {
    this.#isStopped = true;
  }

  async runIfDue(): Promise<void> {
    const { engine, overflow } = this.#parts;
    const { judges } = engine.judges.all;
    const hasChanged = engine.needsSweep || this.rightsChanged;
    if (!hasChanged && judges.length === 0) return;
    const steady = judges.some(({ isVolatile }) => isVolatile) ? RESTS.volatileFilter : RESTS.routine;
    const { factor, leastMs } = hasChanged ? RESTS.afterChange : steady;
    const startedAt = performance.now();
    if (startedAt - this.#endedAt < Math.max(this.#tookMs * factor, leastMs)) return overflow.announce();
    // An expiry changes rights with no commit, so a routine sweep asks the policies again too.
    if (this.rightsChanged || (!hasChanged && steady === RESTS.routine)) engine.prepareJudges(true);
    else if (!hasChanged) engine.active.lookAtAll();
    this.rightsChanged = engine.needsSweep = false;
    try {
      await this.#run();
    } catch (error) {
      engine.needsSweep = true;
      throw error;
    } finally {
      this.#endedAt = performance.now();
      this.#tookMs = this.#endedAt - startedAt;
    }
  }

  async #run(): Promise<void> {
    const { data, cluster, engine, overflow } = this.#parts;
    const { judges } = engine.judges.all;
    const { partitions } = cluster;
    const named = judges.flatMap(({ rule }) => rule.thingId ?? []);
    if (named.length === judges.length) {
      await this.#examine(
        await data.read((reader) => named.flatMap((thingId) => findThing(reader, thingId) ?? [])),
      );
    } else {
      for await (const page of data.scan(things, { partitions })) {
        if (this.#isStopped) return;
        await this.#examine(page.map(({ value }) => value).filter(isLive));
      }
    }
    if (judges.some(({ rule }) => rule.condition.type === 'security')) {
      for await (const page of data.scan(eventGroups, { index: openEvents, equals: 'open' })) {
        await engine.review(page.map(({ value }) => value.thingId));
      }
    }
    await overflow.announce();
    await overflow.closeEnded();
  }

  async #examine(twins: readonly LiveThing[]): Promise<void> {
    const { data, engine } = this.#parts;
    const { judges, active, hearing } = engine;
    const now = clock.now();
    const longestMs = judges.silencesMs.at(-1) ?? 0;
    for (const { thing, lastSeen } of longestMs > 0 ? twins : []) {
      if (lastSeen !== null && clock.since(lastSeen, now) < longestMs)
        hearing.recall(thing.thingId, lastSeen);
    }
    const suspects = await data.read((reader) =>
      twins.filter((twin) =>
        judges.all.judges.some(
          (judge) =>
            judge.suspects(twin, now) &&
            active.isOpenTo(judge.rule.id) &&
            !active.has(twin.thing.thingId, judge.rule.id) &&
            judge.covers(reader, twin),
        ),
      ),
    );
    await engine.review(suspects.map(({ thing }) => thing.thingId));
  }
}
