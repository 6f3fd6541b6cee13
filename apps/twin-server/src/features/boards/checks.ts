import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import { compileFilter } from '../../base/rql/compile.ts';
import { parseFilter } from '../../base/rql/parse.ts';
import { COLUMNS } from './limits.ts';
import type { Tile } from './schemas.ts';

const MAX_CHARTS = 12;

export const invalidBoard = (message: string): ApiError => new ApiError(400, 'boards:board.invalid', message);

const hasRepeats = (items: readonly unknown[]): boolean => new Set(items).size < items.length;

export function namedThings(tile: Tile): string[] {
  if (tile.type !== 'plan') return tile.devices?.thingIds ?? [];
  return tile.plans.flatMap(({ pins }) => pins.map(({ thingId }) => thingId));
}

/** What the schema cannot say about the tiles' content. */
export function checkContent(tiles: readonly Tile[]): void {
  if (hasRepeats(tiles.map(({ id }) => id))) throw invalidBoard('Two tiles have the same id.');
  if (tiles.filter(({ type }) => type === 'chart').length > MAX_CHARTS)
    throw invalidBoard(`A board can have at most ${MAX_CHARTS} charts.`);
  for (const tile of tiles) {
    const name = quote(tile.title ?? tile.id);
    if (tile.type === 'plan') {
      if (hasRepeats(tile.plans.map(({ siteId }) => siteId)))
        throw invalidBoard(`The tile ${name} has two plans for one site.`);
      if (tile.plans.some(({ pins }) => hasRepeats(pins.map(({ thingId }) => thingId))))
        throw invalidBoard(`The tile ${name} has a device twice on one plan.`);
    } else if (tile.devices?.filter?.trim()) compileFilter(parseFilter(tile.devices.filter), 'search');
    if (tile.type === 'gauge' && (tile.min ?? -Infinity) >= (tile.max ?? Infinity))
      throw invalidBoard(`The gauge ${name} must end above where it starts.`);
  }
}

export function checkLayout(tiles: readonly Tile[]): void {
  for (const [index, tile] of tiles.entries()) {
    const { id, x, y, width, height } = tile;
    if (x + width > COLUMNS) throw invalidBoard(`The tile ${quote(id)} goes past column ${COLUMNS}.`);
    const below = tiles
      .slice(0, index)
      .find(
        (other) =>
          x < other.x + other.width &&
          other.x < x + width &&
          y < other.y + other.height &&
          other.y < y + height,
      );
    if (below) throw invalidBoard(`The tiles ${quote(below.id)} and ${quote(id)} overlap.`);
  }
}
