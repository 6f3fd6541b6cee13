import type { Needs } from '../feature.ts';
import { OVERVIEW, type Viewing } from './access.ts';
import type { Wanted } from './devices.ts';
import { overviewTiles } from './overview.ts';
import type { ShownBoard, ShownTile, Tile } from './schemas.ts';
import { Selector } from './selector.ts';
import { type TileParts, TileResolver } from './tiles.ts';

/** A board's tiles with their devices found. */
export interface Showing {
  readonly board: ShownBoard;
  /** By thing id. Nothing else of these or of any other thing is sent. */
  readonly wanted: ReadonlyMap<string, Wanted>;
}

function wantedBy(tiles: readonly ShownTile[]): Map<string, Wanted> {
  const all = new Map<string, Wanted>();
  for (const { type, property, command, thingIds } of tiles) {
    for (const thingId of thingIds) {
      const wanted = all.get(thingId) ?? { properties: new Set(), commands: new Set() };
      all.set(thingId, wanted);
      if (property) wanted.properties.add(property);
      else if (command) wanted.commands.add(command);
      else if (type === 'map') wanted.position = true;
      else wanted.first = true;
    }
  }
  return all;
}

/** A neighbour of the same height takes each control's place. */
function withoutControls(all: readonly Tile[]): Tile[] {
  const kept = all.filter(({ type }) => type !== 'control').map((tile) => ({ ...tile }));
  for (const { type, x, y, width, height } of all) {
    const isBeside = (tile: Tile): boolean =>
      tile.y === y && tile.height === height && (tile.x + tile.width === x || tile.x === x + width);
    const neighbour = type === 'control' && kept.find(isBeside);
    if (neighbour) Object.assign(neighbour, { x: Math.min(x, neighbour.x), width: neighbour.width + width });
  }
  return kept;
}

export async function show(
  parts: TileParts & Needs<'settings'>,
  viewing: Viewing,
  draft: readonly Tile[] | undefined,
  signal: AbortSignal,
): Promise<Showing> {
  const { board, site, isWall } = viewing;
  const selector = new Selector(parts, viewing, signal);
  const resolver = new TileResolver(parts, viewing, selector);
  const tiles: ShownTile[] = [];
  const all = draft ?? (board === OVERVIEW ? await overviewTiles(selector) : board.tiles);
  for (const tile of isWall ? withoutControls(all) : all) tiles.push(await resolver.resolve(tile));
  const { mapTileUrl, mapAttribution } = parts.settings;
  return {
    board: {
      name: board.name,
      revision: board.revision,
      site: site ? { id: site.id, name: site.name } : null,
      tiles,
      backdrop: tiles.some(({ type }) => type === 'map') ? { mapTileUrl, mapAttribution } : undefined,
    },
    wanted: wantedBy(tiles),
  };
}
