import type { Json } from '../../base/json/json.ts';
import type { NewCommand } from '../../link/commands/schemas.ts';
import { type Index, largeRecords, records } from '../../storage/contract/collection.ts';
import { timeTerm } from '../../storage/contract/scan.ts';
import type { Episode } from './episode.ts';
import type { ActionOutcome, Alert, Condition, EndReason, RuleInput, Severity } from './schemas.ts';

export interface RuleRecord extends RuleInput {
  readonly id: string;
  readonly severity: Severity;
  readonly enabled: boolean;
  /** The user who saved it last. The rule sees and does what that user may at the time. */
  readonly author: string;
  /** When its condition or its reach last changed. Rules of version 1 have none. */
  readonly since?: number | undefined;
}

export const ruleRecords = records<RuleRecord>('alert-rules');

/** How one rule stands for one thing. */
export interface Watch {
  /** The rule's `since` and `subjectOf` its condition, as they were when it last judged the thing. */
  since?: number | undefined;
  subject: string;
  /** The thing's changes up to this revision are judged, should they come again. */
  revision?: number | undefined;
  episode?: Episode | undefined;
  /** Firings are numbered from 1 to `fired`, and `kept` of them are still stored. */
  fired: number;
  kept: number;
  open?: number | undefined;
  latest?: number | undefined;
  /** For a rate: the reading before the next. */
  previous?: { readonly time: number; readonly value: number } | undefined;
  /** When the last reading came that had waited on its device. */
  delayedAt?: number | undefined;
  /** The earliest time of a reading that came after newer ones, and is still to be judged. */
  lateFrom?: number | undefined;
  /** Since when readings are put off until the device's backlog is in, which may cut a duration short. */
  deferredAt?: number | undefined;
  /** A value that the twin still shows, though the backlog has a newer one that is no breach. */
  staleValue?: Json | undefined;
  /** Who last wrote the value in the device's place, during an episode. */
  typed?: Alert['typed'] | undefined;
  /** When the rule last acted for this thing. */
  acted?: readonly number[] | undefined;
}

export interface Watches {
  /** The twin's, since a later thing of the same id inherits nothing. */
  readonly created: number;
  readonly byRule: Readonly<Record<string, Readonly<Watch>>>;
}

export function isActive({ episode, lateFrom }: Watch): boolean {
  return episode !== undefined || lateFrom !== undefined;
}

export const ACTIVE_RULE = 'rule:';

/** The term `any`, and `rule:ID` for each rule that is active on the thing. */
export const activeWatches: Index<Watches> = {
  name: 'active',
  terms({ byRule }) {
    const active = Object.entries(byRule).filter(([, watch]) => isActive(watch));
    return active.length === 0 ? [] : ['any', ...active.map(([ruleId]) => ACTIVE_RULE + ruleId)];
  },
};

/** By `watchesKey`. */
export const watchRecords = largeRecords<Watches>('alert-watches', { indexes: [activeWatches] });

export function watchesKey(thingId: string | null): string {
  return `${thingId ?? ''}/`;
}

export function thingOfKey(key: string): string | null {
  return key.slice(0, key.indexOf('/')) || null;
}

export type Undoing = { readonly thingId: string } & (
  | { readonly command: NewCommand }
  | { readonly path: readonly string[]; readonly set: Json; readonly former: Json }
);

/** One time that a rule fired. It holds what it needs of the rule, which may change or go. */
export interface Firing
  extends Pick<
    Alert,
    | 'ruleId'
    | 'ruleName'
    | 'severity'
    | 'thingId'
    | 'message'
    | 'value'
    | 'peak'
    | 'startedAt'
    | 'firedAt'
    | 'resolvedAt'
    | 'timesFired'
  > {
  readonly number: number;
  readonly created: number;
  readonly condition: Condition;
  readonly filter?: string | undefined;
  readonly since?: number | undefined;
  readonly author: string;
  readonly reason?: EndReason | undefined;
  readonly late?: boolean | undefined;
  readonly typed?: Alert['typed'] | undefined;
  readonly acknowledged?: Alert['acknowledged'] | undefined;
  /** Set once the rule has fired again for the thing. */
  readonly superseded?: boolean | undefined;
  /** Unset while a snooze holds the first message back. */
  readonly announcedAt?: number | undefined;
  readonly remindedAt?: number | undefined;
  /** The channels that were told of it, and so get its closing message. */
  readonly told?: readonly string[] | undefined;
  readonly actions?: readonly ActionOutcome[] | undefined;
  readonly undo?: readonly Undoing[] | undefined;
}

export type Listing = 'open' | 'latest' | 'past';

/** A term that sorts the latest time first. */
export function listingTerm(listing: Listing, time: number): string {
  return `${listing}/${timeTerm(Number.MAX_SAFE_INTEGER - time)}`;
}

export const listings: Index<Firing> = {
  name: 'listings',
  terms({ firedAt, resolvedAt, superseded }) {
    if (resolvedAt === null) return [listingTerm('open', firedAt)];
    return [listingTerm('past', firedAt), ...(superseded ? [] : [listingTerm('latest', firedAt)])];
  },
};

/** By `firingKey`. */
export const firings = largeRecords<Firing>('alert-firings', { indexes: [listings] });

export function firingKey({
  thingId,
  ruleId,
  number,
}: Pick<Firing, 'thingId' | 'ruleId' | 'number'>): string {
  return `${watchesKey(thingId)}${ruleId}/${number}`;
}

/** Under `UNTIL`: when the last firing ended that has been removed for its age or for room. */
export const removals = records<number>('alert-removals');
export const UNTIL = 'until';
