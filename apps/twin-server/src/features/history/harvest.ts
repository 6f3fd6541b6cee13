import type { Json } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { forEachPoint, type PointVisitor } from '../../core/twins/points.ts';
import type { ThingChange } from '../../core/twins/record.ts';
import type { Run } from './chunk.ts';

const MAX_SERIES_NAME = 256;
const MAX_VALUE_LENGTH = 1024;

export const seriesName = (feature: string, property: string): string => `${feature}/${property}`;

function isSmall(value: Json): boolean {
  if (typeof value === 'string') return value.length <= MAX_VALUE_LENGTH;
  return !Array.isArray(value) || stringifyJson(value).length <= MAX_VALUE_LENGTH;
}

/** The history points in a stretch of one thing's changes, by series. */
export class Harvest {
  readonly runs = new Map<string, Run>();
  /** The thing was deleted here, so what came before is not its successor's to read. */
  startsAfresh = false;
  readonly #only: string | undefined;

  constructor(only?: string) {
    this.#only = only;
  }

  add(changes: readonly ThingChange[]): void {
    for (const change of changes) {
      if (change.op === 'delete' && change.path.length === 0) {
        this.runs.clear();
        this.startsAfresh = true;
      }
      forEachPoint(change, this.#addPoint);
    }
  }

  readonly #addPoint: PointVisitor = (feature, property, time, value) => {
    const series = seriesName(feature, property);
    if (series !== (this.#only ?? series) || series.length > MAX_SERIES_NAME || !isSmall(value)) return;
    let run = this.runs.get(series);
    if (!run) {
      run = { times: [], values: [] };
      this.runs.set(series, run);
    }
    run.times.push(Math.round(time));
    run.values.push(value);
  };
}
