import { changesOf } from '../../core/changes/kind.ts';
import { lineageOf, siteOf, siteRecords } from '../../core/sites/record.ts';
import { findThing } from '../../core/twins/record.ts';
import { typeRecords, typings } from '../../core/types/record.ts';
import { type Reader, records, type SmallCollection } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import type { Keeping, RetentionRule } from './schemas.ts';

export const DAY_MS = 86_400_000;

/** By `ruleKey`. */
export const retentionRules = records<Keeping>('history-retention');

/** What a rule can be for. */
export const SUBJECTS: Record<RetentionRule['of'], SmallCollection<{ readonly name: string }, unknown>> = {
  site: siteRecords,
  type: typeRecords,
};

export const ruleKey = (of: string, id: string): string => `${of}/${id}`;

export interface Horizons extends Required<Keeping> {
  /** What is older than these times is no longer kept. */
  readonly points: number;
  readonly summaries: number;
}

/** The rule of its type, or that of the nearest site that has one. Where both have one, the longer counts. */
export function horizonsOf(
  { settings, retention, data }: Needs<'settings' | 'retention' | 'data'>,
  reader: Reader,
  thingId: string,
): Horizons {
  const rules = data.all(retentionRules).size > 0 ? rulesOf(reader, thingId) : [];
  const counted = rules.length > 0 ? rules : [{ days: settings.historyDays }];
  const days = Math.max(...counted.map((rule) => rule.days));
  const summaryDays = Math.max(
    days,
    ...counted.map((rule: Keeping) => rule.summaryDays ?? settings.summaryDays),
  );
  const [points = 0, summaries = 0] = [days, summaryDays].map((age) => retention.horizon(age * DAY_MS));
  return { days, summaryDays, points, summaries };
}

function rulesOf(reader: Reader, thingId: string): Keeping[] {
  const thing = findThing(reader, thingId)?.thing;
  const sites = lineageOf(reader, thing && siteOf(reader, thing)?.id);
  const ofSite = sites.map(({ id }) => reader.get(retentionRules, ruleKey('site', id))).find(Boolean);
  const ofType = reader.get(retentionRules, ruleKey('type', reader.get(typings, thingId)?.typeId ?? ''));
  return [ofSite, ofType].filter((rule) => rule !== undefined);
}

/** So that a later site or type of the same id inherits none. */
export function forgetRulesOfRemoved({
  changes,
  data,
  lifecycle,
}: Needs<'changes' | 'data' | 'lifecycle'>): void {
  for (const [of, collection] of Object.entries(SUBJECTS)) {
    changes.follow(changesOf(collection), 'all', ({ key, after }) => {
      if (after || !data.get(retentionRules, ruleKey(of, key))) return;
      data
        .transact((transaction) => transaction.write(retentionRules, ruleKey(of, key), null))
        .catch(lifecycle.onError);
    });
  }
}
