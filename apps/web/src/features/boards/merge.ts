import type { Sharing, Tile } from '@twinseal/server/api/boards';
import { settle } from './layout.ts';

export interface Content {
  name: string;
  sharing: Sharing;
  siteId: string | null;
  tiles: Tile[];
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Theirs, unless I changed it. */
function pick<Value>(base: Value, mine: Value, theirs: Value): Value {
  return same(mine, base) ? theirs : mine;
}

function mergeTile(base: Tile, mine: Tile, theirs: Tile): Tile {
  const [was, own, other] = [base, mine, theirs].map(
    (tile) => new Map<string, unknown>(Object.entries(tile)),
  );
  const fields = Object.keys({ ...theirs, ...mine }).map((key) => [
    key,
    pick(was?.get(key), own?.get(key), other?.get(key)),
  ]);
  const merged: Tile = Object.fromEntries(fields);
  // One's column with the other's width might reach past the edge.
  const { x, width } = base.x === mine.x && base.width === mine.width ? theirs : mine;
  if (base.type !== 'plan' || mine.type !== 'plan' || theirs.type !== 'plan') return { ...merged, x, width };
  const plans = mergeLists(base.plans, mine.plans, theirs.plans, ({ siteId }) => siteId, pick);
  return { ...mine, ...merged, type: 'plan', x, width, plans };
}

/** What either of us added is there, and what either removed is gone. */
function mergeLists<Item>(
  base: Item[],
  mine: Item[],
  theirs: Item[],
  keyOf: (item: Item) => unknown,
  mergeItem: (base: Item, mine: Item, theirs: Item) => Item,
): Item[] {
  return [...new Set([...theirs, ...mine].map(keyOf))].flatMap((key) => {
    const [was, own, other] = [base, mine, theirs].map((list) => list.find((item) => keyOf(item) === key));
    if (!was) return own ?? other ?? [];
    return own && other ? mergeItem(was, own, other) : [];
  });
}

/** Two edits of one board together. Where both changed the same field of a tile, mine stands. */
export function mergeEdits(base: Content, mine: Content, theirs: Content): Content {
  const { sharing, siteId } = base.sharing === mine.sharing && base.siteId === mine.siteId ? theirs : mine;
  const tiles = mergeLists(base.tiles, mine.tiles, theirs.tiles, ({ id }) => id, mergeTile);
  return { name: pick(base.name, mine.name, theirs.name), sharing, siteId, tiles: settle(tiles) };
}
