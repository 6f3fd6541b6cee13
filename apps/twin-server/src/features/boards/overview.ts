import { measuresOf, positionOf, readValue } from './devices.ts';
import { COLUMNS } from './limits.ts';
import type { Combine, Tile } from './schemas.ts';
import type { Selector } from './selector.ts';

const LOOKED_AT = 200;
const MAX_FIGURES = 4;
/** Units that add up over devices, where a mean would say little. */
const ADDITIVE = new Set(['W', 'kW', 'Wh', 'kWh']);

/** What a device says about itself, and not about its site. */
const HOUSEKEEPING = /batter|rssi|signal|uptime|heap/i;

interface Measure {
  readonly label: string;
  readonly property: string;
  readonly hasRange: boolean;
  readonly isAdditive: boolean;
}

/** The numbers that most devices measure. Each counts for more the earlier its device declares it. */
function mostCommon(byDevice: Measure[][]): Measure[] {
  const scores = new Map<string, { measure: Measure; score: number }>();
  for (const measures of byDevice) {
    for (const [rank, measure] of measures.entries()) {
      const known = scores.get(measure.property) ?? { measure, score: 0 };
      const weight = (HOUSEKEEPING.test(measure.property) ? 0.01 : 1) / (rank + 1);
      scores.set(measure.property, { ...known, score: known.score + weight });
    }
  }
  return [...scores.values()]
    .sort((a, b) => b.score - a.score || a.measure.property.localeCompare(b.measure.property))
    .map(({ measure }) => measure);
}

/** The board of a site that nobody has edited: its main figures, devices, alerts, last day and map. */
export async function overviewTiles(selector: Selector): Promise<Tile[]> {
  const { items } = await selector.select({}, LOOKED_AT, (visible) => ({
    hasPosition: positionOf(visible) !== undefined,
    measures: measuresOf(visible).flatMap((property) => {
      const {
        value,
        min,
        max,
        unit = '',
        words,
        label = property.slice(property.indexOf('/') + 1),
      } = readValue(visible, property) ?? {};
      const isNumber = typeof value === 'number' || unit !== '';
      const hasRange = min !== undefined && max !== undefined && min < max;
      return isNumber && !words ? { property, label, hasRange, isAdditive: ADDITIVE.has(unit) } : [];
    }),
  }));
  const figures = mostCommon(items.map(({ measures }) => measures)).slice(0, MAX_FIGURES);
  const hasMap = items.some(({ hasPosition }) => hasPosition);

  // A tile is named after its property, which will not do for two of one name.
  const titleOf = ({ property, label }: Measure): string | undefined =>
    figures.some((other) => other.label === label && other.property !== property)
      ? `${label} (${property.split('/')[0]})`.slice(0, 120)
      : undefined;

  // Where many devices measure little, the top row has room for the extremes too.
  const [main] = figures;
  const isShared =
    items.filter(({ measures }) => measures.some(({ property }) => property === main?.property)).length > 1;
  const top: [Measure, Combine][] = figures.map((measure) => [measure, measure.isAdditive ? 'sum' : 'mean']);
  if (main && isShared && figures.length <= 2) top.splice(1, 0, [main, 'min'], [main, 'max']);

  const tiles: Tile[] = top.map(([measure, combine], index) => {
    const { property, hasRange } = measure;
    const width = COLUMNS / top.length;
    const frame = {
      id: `figure-${index + 1}`,
      title: titleOf(measure),
      x: index * width,
      y: 0,
      width,
      height: 3,
    };
    const figure = { ...frame, property, combine };
    return hasRange ? { type: 'gauge', ...figure } : { type: 'value', ...figure };
  });
  const y = figures.length > 0 ? 3 : 0;
  const height = items.length > 40 ? 6 : items.length > 10 ? 4 : 3;
  tiles.push(
    { type: 'grid', id: 'devices', x: 0, y, width: 8, height },
    { type: 'alerts', id: 'alerts', x: 8, y, width: 4, height },
  );

  const last = { y: y + height, height: 4 };
  const charted = figures.slice(0, hasMap ? 1 : 2);
  const width = hasMap ? 8 : COLUMNS / charted.length;
  for (const [index, measure] of charted.entries()) {
    const frame = { id: `chart-${index + 1}`, title: titleOf(measure), x: index * width, width, ...last };
    tiles.push({ type: 'chart', ...frame, property: measure.property, hours: 24 });
  }
  const x = charted.length * width;
  if (hasMap) tiles.push({ type: 'map', id: 'map', x, width: COLUMNS - x, ...last });
  return tiles;
}
