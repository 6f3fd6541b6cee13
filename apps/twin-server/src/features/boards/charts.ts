import { clock } from '../../base/time/clock.ts';
import type { Needs } from '../feature.ts';
import type { Viewing } from './access.ts';
import type { BoardChart, ShownTile } from './schemas.ts';

const HOUR_MS = 3_600_000;
/** A chart is read again when it has moved by about one of its steps. */
const STEPS = 720;
const MAX_GAPS = 50;
const REFRESH_MS = { least: 20_000, most: 10 * 60_000 };

/** The charts of one stream, and when each must be read again. */
export class Charts {
  readonly #parts: Needs<'fleet'>;
  /** By tile id. */
  #read = new Map<string, { readonly query: string; readonly dueAt: number }>();

  constructor(parts: Needs<'fleet'>) {
    this.#parts = parts;
  }

  /** A chart that was never read, has other devices now, or is old. */
  nextDue(tiles: readonly ShownTile[]): ShownTile | undefined {
    const charts = tiles.filter(({ type, thingIds }) => type === 'chart' && thingIds.length > 0);
    this.#read = new Map([...this.#read].filter(([tileId]) => charts.some(({ id }) => id === tileId)));
    return charts.find((tile) => {
      const read = this.#read.get(tile.id);
      return read?.query !== queryOf(tile) || performance.now() >= read.dueAt;
    });
  }

  async read({ principal, site }: Viewing, tile: ShownTile, signal: AbortSignal): Promise<BoardChart> {
    const { id: tileId, thingIds, property = '', hours = 1 } = tile;
    const span = hours * HOUR_MS;
    const restMs = Math.min(REFRESH_MS.most, Math.max(REFRESH_MS.least, span / STEPS));
    this.#read.set(tileId, { query: queryOf(tile), dueAt: performance.now() + restMs });
    const to = clock.now();
    const from = to - span;
    const query = {
      thingIds,
      properties: [property],
      from,
      to,
      timeZone: site?.timeZone,
      origins: true,
      gaps: true,
    };
    const { times, series } = await this.#parts.fleet.history.table(principal, query, signal);
    const rounded = (mean: number | null): number | null => mean && Number(mean.toPrecision(7));
    return {
      tileId,
      property,
      from,
      to,
      times,
      series: series.map(({ thingId, mean = [], origins = [], gaps = [] }) => ({
        thingId,
        means: mean.map(rounded),
        origins: [...new Set(origins.flat())],
        typedSteps: [...origins.keys()].filter((step) => origins[step]?.includes('user')),
        gaps: gaps.slice(-MAX_GAPS),
      })),
    };
  }
}

function queryOf({ property, hours, thingIds }: ShownTile): string {
  return JSON.stringify([property, hours, thingIds]);
}
