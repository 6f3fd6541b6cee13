import { getAt } from '../../base/json/pointer.ts';
import { clock } from '../../base/time/clock.ts';
import { things } from '../../core/twins/record.ts';
import { collect } from '../../storage/contract/scan.ts';
import type { Store } from '../../storage/contract/store.ts';
import { findingOf, isOnValue } from './conditions.ts';
import { type Episode, episodesOf, type Finding, matured } from './episode.ts';
import type { Judge } from './judge.ts';
import { hasDevice } from './judging.ts';
import { type Firing, firings, type Watch, watchesKey } from './record.ts';
import type { Sample } from './samples.ts';
import type { ThingAlerts } from './thing-alerts.ts';

/** How far before a late reading the one is sought that its rate is measured against. */
const RATE_LOOK_BACK_MS = 3_600_000;

/** All that is known of one rule and thing from shortly before a late reading until now. */
export interface Past {
  /** In order of time. */
  readonly samples: Sample[];
  /** The numbers of the firings that a late reading may correct. */
  readonly numbers: number[];
  readonly revision: number | undefined;
}

/** A reading is stored after it was taken, so the thing's trail from a time on has all that were taken since. */
export async function readPast(
  data: Store,
  thingId: string,
  { rule, sampler, measure }: Judge,
  watch: Watch,
): Promise<Past> {
  // A duration that a late reading completes began no longer before it than the duration itself.
  const margin = measure.forMs + (rule.condition.type === 'rate' ? RATE_LOOK_BACK_MS : 0);
  const start = (watch.lateFrom ?? 0) - margin;
  const stored = (await collect(data, firings, { prefix: `${watchesKey(thingId)}${rule.id}/` }))
    .map(({ value }) => value)
    .filter(({ number, since }) => number <= watch.fired && since === rule.since)
    .filter(
      ({ resolvedAt, reason }) => resolvedAt === null || (resolvedAt >= start && reason === 'recovered'),
    );
  const from = stored.reduce((earliest, { startedAt }) => Math.min(earliest, startedAt), start);
  const { since = 0 } = rule;
  const samples: Sample[] = [];
  let revision: number | undefined;
  for await (const { change, after } of data.trail(things, thingId, {
    from: Math.max(from, since <= clock.now() ? since : 0),
  })) {
    if (change.op === 'create') samples.length = 0;
    for (const sample of [sampler?.late(change), sampler?.current(change)]) {
      if (sample && sample.time >= from) samples.push(sample);
    }
    revision = after?.revision;
  }
  return {
    samples: samples.sort((a, b) => a.time - b.time),
    numbers: stored.map(({ number }) => number),
    revision,
  };
}

/** Judges the past again in order of measurement, and corrects the firings to match. */
export function judgeAgain(alerts: ThingAlerts, judge: Judge, past: Past): void {
  const { rule, measure } = judge;
  const { condition } = rule;
  const watch = alerts.watchOf(judge);
  if (!isOnValue(condition) || watch.lateFrom === undefined) return;
  const withDevice = hasDevice(alerts.transaction, alerts.thingId ?? '');
  const memory = {};
  const found = past.samples.flatMap((sample) => findingOf(condition, sample, withDevice, memory) ?? []);
  const stored = past.numbers.flatMap((number) => alerts.firing(rule.id, number) ?? []);

  // The trail may no longer have the readings that began and ended what is stored.
  const times = new Set(found.map(({ time }) => time));
  const marks = [...stored.flatMap(marksOf), ...(watch.episode ? [startOf(watch.episode)] : [])];
  const findings = [...marks.filter(({ time }) => !times.has(time)), ...found].sort(
    (a, b) => a.time - b.time,
  );

  const episodes = episodesOf(findings, measure);
  const last = episodes.at(-1);
  const current = last && last.endedAt === undefined ? episodes.pop() : undefined;
  const present =
    current && watch.open !== undefined ? matured(current, alerts.transaction.now, measure) : current;
  const open =
    present?.firedAt === undefined ? undefined : stored.find(({ number }) => number === watch.open);
  const unmatched = new Set(stored.filter((firing) => firing !== open));
  for (const episode of episodes) {
    const match = [...unmatched].find((firing) => overlaps(firing, episode));
    if (match) unmatched.delete(match);
    alerts.record(judge, withPeakOf(match, episode, judge), alerts.firing(rule.id, match?.number), true);
  }
  for (const { number, resolvedAt } of unmatched) {
    const firing = alerts.firing(rule.id, number);
    if (firing) alerts.close(firing, 'withdrawn', resolvedAt ?? undefined);
  }
  Object.assign(watch, {
    episode: undefined,
    open: open?.number,
    lateFrom: undefined,
    deferredAt: undefined,
  });
  const { twin, transaction } = alerts;
  const isStale = !present && twin !== undefined && judge.suspects(twin, transaction.now);
  watch.staleValue = isStale ? getAt(twin.thing, judge.sampler?.path ?? []) : undefined;
  if (present) alerts.setEpisode(judge, withPeakOf(open, present, judge), true);
  if (past.revision === undefined || past.revision <= (watch.revision ?? 0)) return;
  // The trail was ahead of the change feed, whose next changes are thus judged already.
  Object.assign(watch, memory, { revision: past.revision });
}

function startOf({ startedAt, value, typed }: Episode): Finding {
  return { time: startedAt, zone: 'breach', value, typed };
}

function marksOf({ startedAt, resolvedAt, value }: Firing): Finding[] {
  const start: Finding = { time: startedAt, zone: 'breach', value };
  return resolvedAt === null ? [start] : [start, { time: resolvedAt, zone: 'clear', value: null }];
}

function overlaps({ startedAt, resolvedAt }: Firing, episode: Episode): boolean {
  return startedAt <= (episode.endedAt ?? Infinity) && episode.startedAt <= (resolvedAt ?? Infinity);
}

/** An episode that spans all of a stored firing has its peak too, which the trail may have lost. */
function withPeakOf(firing: Firing | undefined, episode: Episode, { measure }: Judge): Episode {
  if (!firing || firing.peak === null || episode.startedAt > firing.startedAt) return episode;
  if ((episode.endedAt ?? Infinity) < (firing.resolvedAt ?? Infinity)) return episode;
  return measure.sign * (firing.peak - Number(episode.peak)) > 0
    ? { ...episode, peak: firing.peak }
    : episode;
}
