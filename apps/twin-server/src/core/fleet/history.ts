import type { Json } from '../../base/json/json.ts';
import type { Gap, PointOrigin, Range, SeriesTable } from '../history/schemas.ts';
import type { Summary } from '../history/summary.ts';
import type { Principal } from '../identity/principal.ts';
import type { SeriesQuery } from './schemas.ts';

/** One property of one thing. */
export interface SeriesName {
  readonly thingId: string;
  readonly feature: string;
  readonly property: string;
  readonly label?: string | undefined;
  readonly unit?: string | undefined;
  /** It keeps its value until it changes, as a switch or a setting does. */
  readonly isHeld: boolean;
}

export interface PastPoint {
  readonly time: number;
  readonly value: Json;
  readonly origin: PointOrigin;
}

/** Takes the past of a series in the order of time, with a little from before and after the range. */
export interface PastVisitor {
  points(points: PastPoint[]): void | Promise<void>;
  /** For hours whose points are no longer kept. */
  summaries(summaries: readonly Summary[]): void | Promise<void>;
}

/** What the history feature offers to others. Each call answers with what the principal may read. */
export interface HistorySource {
  table(principal: Principal, query: SeriesQuery, signal?: AbortSignal): Promise<SeriesTable>;
  /** Those that the thing has now or declares, and those with a past in the range. */
  seriesOf(principal: Principal, thingId: string, range: Range): Promise<SeriesName[]>;
  /** Resolves with the gaps in the range. */
  read(principal: Principal, series: SeriesName, range: Range, visitor: PastVisitor): Promise<Gap[]>;
}

const missing = (): Promise<never> => Promise.reject(new Error('History is not installed.'));

export const NO_HISTORY: HistorySource = { table: missing, seriesOf: missing, read: missing };
