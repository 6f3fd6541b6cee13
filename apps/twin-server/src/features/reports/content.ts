import type { Excursion } from '../../core/fleet/fleet.ts';
import type { SeriesName } from '../../core/fleet/history.ts';
import type { Columns } from '../../core/history/figures.ts';
import type { Gap, OriginMark } from '../../core/history/schemas.ts';

/** What a report is about. It is settled before any reading is read. */
export interface Outline {
  readonly site: { readonly id: string; readonly name: string; readonly timeZone: string };
  readonly from: number;
  /** The period ends just before it. */
  readonly to: number;
  /** The start of each day within the period, and `to`. */
  readonly days: readonly number[];
  readonly madeAt: number;
  readonly madeBy: string;
  readonly devices: readonly DeviceOutline[];
}

export interface DeviceOutline {
  readonly thingId: string;
  readonly name: string | null;
  readonly siteName: string | undefined;
  readonly typeName: string | undefined;
  readonly isSimulated: boolean;
  readonly series: readonly SeriesName[];
}

/**
 * The points in the period by origin. Of the `summarised` only hourly summaries are left, and the
 * `doubtful` among those lie in hours that had a point which was not sealed.
 */
export type Counts = Record<OriginMark | 'summarised' | 'doubtful', number>;

export function noCounts(): Counts {
  return {
    sealed: 0,
    legacy: 0,
    user: 0,
    connection: 0,
    unknown: 0,
    estimated: 0,
    summarised: 0,
    doubtful: 0,
  };
}

export interface SeriesContent extends SeriesName {
  readonly daily: Columns;
  /** In equal steps over the period. */
  readonly chart: Columns;
  readonly gaps: readonly Gap[];
  readonly counts: Counts;
  /** Its readings are all true or false. */
  readonly isSwitch: boolean;
  /** A day's edge lies within an hour of which only the summary is left. */
  readonly isApproximate: boolean;
}

export interface DeviceContent extends DeviceOutline {
  readonly series: readonly SeriesContent[];
  readonly excursions: readonly Excursion[];
}

/** All that the PDF shows. */
export interface Content extends Outline {
  readonly devices: readonly DeviceContent[];
  readonly fingerprint: string;
  /** Set if excursions of the period that ended by then may have been removed. */
  readonly alertsRemovedUntil: number | undefined;
}
