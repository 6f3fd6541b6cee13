import type { Json } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { forEachPoint, type PointVisitor } from '../../core/twins/points.ts';
import { provenanceOf } from '../../core/twins/provenance.ts';
import type { Incident, ThingChange } from '../../core/twins/record.ts';
import { emptyRun, type Run } from './chunk.ts';
import { addIncident } from './incidents.ts';
import { type Source, sourceOf, UNKNOWN } from './sources.ts';

const MAX_SERIES_NAME = 256;
const MAX_VALUE_LENGTH = 1024;
/** Control characters and halves of surrogate pairs, which not every database can store. */
const UNSTORABLE = /[\p{Cc}\p{Cs}]/u;

export const seriesName = (feature: string, property: string): string => `${feature}/${property}`;

export function isStorable(name: string): boolean {
  return !UNSTORABLE.test(name);
}

/** About the characters that a value takes as JSON. */
export function sizeOf(value: Json): number {
  if (typeof value === 'string') return value.length;
  return Array.isArray(value) ? stringifyJson(value).length : 8;
}

/** The history points in a stretch of one thing's changes, by series. */
export class Harvest {
  runs = new Map<string, Run>();
  incidents: Incident[] = [];
  /** The thing was deleted here, so what came before is not its successor's to read. */
  startsAfresh = false;
  /** How many series were left out because there were too many. */
  dropped = 0;
  readonly #only: string | undefined;
  readonly #maxSeries: number;
  /** Of the change whose points are being added. */
  #source: Source = UNKNOWN;

  constructor(wanted: { readonly only: string } | { readonly maxSeries: number }) {
    this.#only = 'only' in wanted ? wanted.only : undefined;
    this.#maxSeries = 'only' in wanted ? 1 : wanted.maxSeries;
  }

  add(changes: readonly ThingChange[]): void {
    for (const change of changes) {
      if (change.op === 'delete' && change.path.length === 0) {
        this.runs.clear();
        this.incidents = [];
        this.startsAfresh = true;
      }
      if (change.op === 'seen' && change.incident) addIncident(this.incidents, change.incident);
      const provenance = provenanceOf(change);
      if (!provenance) continue;
      this.#source = sourceOf(provenance);
      forEachPoint(change, this.#addPoint);
      if (this.runs.size > 2 * this.#maxSeries) this.trim();
    }
  }

  /** Keeps the series with the most points, and of equal ones the latest. */
  trim(): void {
    if (this.runs.size <= this.#maxSeries) return;
    const ranked = [...this.runs].sort(([, one], [, other]) => one.times.length - other.times.length);
    this.dropped += ranked.length - this.#maxSeries;
    this.runs = new Map(ranked.slice(-this.#maxSeries));
  }

  readonly #addPoint: PointVisitor = (feature, property, time, value) => {
    const series = seriesName(feature, property);
    if (series !== (this.#only ?? series) || sizeOf(value) > MAX_VALUE_LENGTH) return;
    let run = this.runs.get(series);
    if (!run) {
      if (series.length > MAX_SERIES_NAME || !isStorable(series)) return;
      run = emptyRun();
      this.runs.set(series, run);
    }
    run.times.push(Math.round(time));
    run.values.push(value);
    run.sources.push(this.#source);
  };
}
