import type { Json, JsonObject } from '../../base/json/json.ts';
import { getAt, type Path } from '../../base/json/pointer.ts';
import type { LiveThing, ThingChange } from '../../core/twins/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { isOnValue, zoneOf } from './conditions.ts';
import type { Judge } from './judge.ts';
import type { Sampler } from './samples.ts';

const MAX_REMEMBERED_THINGS = 200_000;

/** The judges of one property. */
interface Series {
  readonly sampler: Sampler;
  readonly belowFeature: Path;
  readonly judges: Judge[];
  /** A number from `low` to `high` breaches none of them. */
  low: number;
  high: number;
}

/** Judges, arranged so that an ordinary reading costs a lookup and two comparisons for each value. */
export class JudgeIndex {
  readonly judges: readonly Judge[];
  /** By feature, then by the property's first key. */
  readonly #series = new Map<string, Map<string, Series[]>>();

  constructor(judges: readonly Judge[]) {
    this.judges = judges;
    for (const judge of judges) this.#add(judge);
  }

  /** Whether the change may start an alert of a judge that `isWanted`. */
  mayStart(change: ThingChange, isWanted: (judge: Judge) => boolean): boolean {
    if ('writtenBy' in change) return false;
    if ('late' in change && this.#some(change.late, () => true)) return true;
    const breaches = (series: Series, value: Json | undefined): boolean =>
      value !== undefined &&
      !(typeof value === 'number' && value >= series.low && value <= series.high) &&
      series.judges.some((judge) => mayBreach(judge, value) && isWanted(judge));
    if (change.op === 'reading')
      return this.#some(change.patch, breaches) || this.#some(change.faults, breaches);
    if (!('cause' in change)) return false;
    const [root = 'features', feature] = change.op === 'create' ? [] : change.path;
    if (root !== 'features') return false;
    const features = feature === undefined ? [...this.#series.values()] : [this.#series.get(feature)];
    return features
      .flatMap((byKey) => [...(byKey?.values() ?? [])].flat())
      .some((series) => breaches(series, series.sampler.current(change)?.value));
  }

  #some(
    reading: JsonObject | undefined,
    test: (series: Series, value: Json | undefined) => boolean,
  ): boolean {
    for (const feature in reading) {
      const [byKey, properties] = [this.#series.get(feature), reading[feature]];
      if (!byKey || typeof properties !== 'object') continue;
      for (const key in properties) {
        const all = byKey.get(key);
        if (all?.some((series) => test(series, getAt(properties, series.belowFeature)))) return true;
      }
    }
    return false;
  }

  #add(judge: Judge): void {
    const { sampler, rule } = judge;
    if (!sampler) return;
    const [, feature = '', , ...belowFeature] = sampler.path;
    const [key = ''] = belowFeature;
    const byKey = this.#series.get(feature) ?? new Map<string, Series[]>();
    const all = byKey.get(key) ?? [];
    this.#series.set(feature, byKey.set(key, all));
    let series = all.find((each) => each.belowFeature.join('/') === belowFeature.join('/'));
    if (!series) {
      series = { sampler, belowFeature, judges: [], low: -Infinity, high: Infinity };
      all.push(series);
    }
    series.judges.push(judge);
    const { condition } = rule;
    if (condition.type === 'fault') return;
    if (condition.type !== 'threshold') series.low = Infinity;
    else if (condition.direction === 'above') series.high = Math.min(series.high, condition.limit);
    else series.low = Math.max(series.low, condition.limit);
  }
}

function mayBreach({ rule: { condition } }: Judge, value: Json): boolean {
  return isOnValue(condition) && (condition.type === 'rate' || zoneOf(condition, value) === 'breach');
}

/** The enabled rules, and which of them cover the things that came near one. It is replaced when they change. */
export class Judges {
  readonly all: JudgeIndex;
  readonly byRule: ReadonlyMap<string, Judge>;
  /** The durations of the silence rules, shortest first. */
  readonly silencesMs: readonly number[];
  readonly #byThing = new Map<string, JudgeIndex>();
  /** By the positions of their judges. Most things share theirs with many others. */
  readonly #shared = new Map<string, JudgeIndex>();

  constructor(judges: readonly Judge[]) {
    this.all = new JudgeIndex(judges);
    this.byRule = new Map(judges.map((judge) => [judge.rule.id, judge]));
    this.silencesMs = judges
      .flatMap(({ rule: { condition } }) => (condition.type === 'silence' ? condition.forSeconds * 1000 : []))
      .sort((a, b) => a - b);
  }

  /** The judges that may cover the thing. */
  of(thingId: string): JudgeIndex {
    return this.#byThing.get(thingId) ?? this.all;
  }

  /** Works out what `of` should give. Pass the result to `remember` once the reader's work has stood. */
  covering(reader: Reader, twin: LiveThing): JudgeIndex {
    const known = this.#byThing.get(twin.thing.thingId);
    if (known) return known;
    const { judges } = this.all;
    const covers = judges.map((judge) => judge.isVolatile || judge.covers(reader, twin) !== false);
    const key = covers.map(Number).join('');
    const index = this.#shared.get(key) ?? new JudgeIndex(judges.filter((_, position) => covers[position]));
    this.#shared.set(key, index);
    return index;
  }

  remember(thingId: string, index: JudgeIndex): void {
    if (this.#byThing.size < MAX_REMEMBERED_THINGS) this.#byThing.set(thingId, index);
  }

  forget(thingId: string): void {
    this.#byThing.delete(thingId);
  }
}
