// Tiles stand on a grid, never overlap, and rise as far as those above them allow.
import { COLUMNS, MAX_TILE_HEIGHT } from '@twinseal/server/api/board-limits';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

type Placed = Box & { id: string };

const LEAST = 2;

const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(max, value));
const middleOf = ({ y, height }: Box): number => y + height / 2;

export function rowsOf(tiles: readonly Box[]): number {
  return Math.max(0, ...tiles.map(({ y, height }) => y + height));
}

export function inReadingOrder<Tile extends Box>(tiles: readonly Tile[]): Tile[] {
  return tiles.toSorted((a, b) => a.y - b.y || a.x - b.x);
}

/** Lets each tile rise, lowest rank first. They keep their order in the list. */
export function settle<Tile extends Box>(
  tiles: readonly Tile[],
  rankOf: (tile: Tile) => number = middleOf,
): Tile[] {
  const filled: number[] = Array(COLUMNS).fill(0);
  const tops = new Map<Tile, number>();
  for (const tile of tiles.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const top = Math.max(...filled.slice(tile.x, tile.x + tile.width));
    filled.fill(top + tile.height, tile.x, tile.x + tile.width);
    tops.set(tile, top);
  }
  return tiles.map((tile) => ({ ...tile, y: tops.get(tile) ?? 0 }));
}

/** A tile passes another once its leading edge is past that one's middle. */
export function move<Tile extends Placed>(
  tiles: readonly Tile[],
  id: string,
  across: number,
  down: number,
): Tile[] {
  const rankOf = (tile: Tile): number => {
    if (tile.id !== id) return middleOf(tile);
    return down > 0 ? tile.y + down + tile.height + 0.25 : tile.y + down - 0.25;
  };
  const moved = tiles.map((tile) =>
    tile.id === id ? { ...tile, x: clamp(tile.x + across, 0, COLUMNS - tile.width) } : tile,
  );
  return settle(moved, rankOf);
}

/** Moves a tile past the next one above or below it, as one key press should. */
export function hop<Tile extends Placed>(tiles: readonly Tile[], id: string, direction: 1 | -1): Tile[] {
  const topIn = (layout: readonly Tile[]): number | undefined => layout.find((tile) => tile.id === id)?.y;
  for (let rows = 1; rows <= rowsOf(tiles); rows++) {
    const moved = move(tiles, id, 0, rows * direction);
    if (topIn(moved) !== topIn(tiles)) return moved;
  }
  return [...tiles];
}

export function resize<Tile extends Placed>(
  tiles: readonly Tile[],
  id: string,
  wider: number,
  taller: number,
): Tile[] {
  const resized = tiles.map((tile) => {
    if (tile.id !== id) return tile;
    const width = Math.min(COLUMNS - tile.x, Math.max(LEAST, tile.width + wider));
    return { ...tile, width, height: clamp(tile.height + taller, LEAST, MAX_TILE_HEIGHT) };
  });
  return settle(resized, (tile) => (tile.id === id ? tile.y - 0.25 : middleOf(tile)));
}

/** The highest place, and then the leftmost, for a new tile of this width. */
export function freePlace(tiles: readonly Box[], width: number): Pick<Box, 'x' | 'y'> {
  const places = Array.from({ length: COLUMNS - width + 1 }, (_, x) => ({
    x,
    y: rowsOf(tiles.filter((tile) => tile.x < x + width && x < tile.x + tile.width)),
  }));
  return places.reduce((best, place) => (place.y < best.y ? place : best));
}
