import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkLayout } from '../../apps/twin-server/src/features/boards/checks.ts';
import type { Tile } from '../../apps/twin-server/src/features/boards/schemas.ts';
import { figureOf } from '../../apps/web/src/features/boards/figure.ts';
import { freePlace, hop, move, resize } from '../../apps/web/src/features/boards/layout.ts';
import { mergeEdits } from '../../apps/web/src/features/boards/merge.ts';

const RUNS = { seed: 19, numRuns: 150 };
const boardOf = (tiles: Tile[]) => ({ name: 'Cold', sharing: 'nobody' as const, siteId: null, tiles });

function added(tiles: Tile[], id: string, width: number, height: number): Tile[] {
  return [...tiles, { type: 'map', id, ...freePlace(tiles, width), width, height }];
}

const layouts = fc
  .array(fc.tuple(fc.integer({ min: 2, max: 12 }), fc.integer({ min: 2, max: 6 })), {
    minLength: 1,
    maxLength: 9,
  })
  .map((sizes) => sizes.reduce((tiles: Tile[], size, index) => added(tiles, `t${index}`, ...size), []));
const shift = fc.integer({ min: -14, max: 14 });
const edits = fc.array(fc.tuple(fc.constantFrom(move, resize), fc.nat(), shift, shift), { maxLength: 6 });

function edited(start: Tile[], steps: [typeof move, number, number, number][]): Tile[] {
  return steps.reduce(
    (tiles, [edit, which, ...by]) => edit(tiles, tiles[which % tiles.length]!.id, ...by),
    start,
  );
}

test('whatever two people do to a layout, the server accepts each result and their merge', () => {
  const property = fc.property(layouts, edits, edits, (base, ownSteps, otherSteps) => {
    const [mine, theirs] = [
      added(edited(base, ownSteps), 'mine', 5, 2),
      added(edited(base, otherSteps), 'theirs', 7, 3),
    ];
    const { tiles } = mergeEdits(boardOf(base), boardOf(mine), boardOf(theirs));
    for (const layout of [mine, theirs, tiles]) checkLayout(layout);
    expect(tiles).toHaveLength(base.length + 2);
    expect(move(mine, 't0', 0, 0)).toEqual(mine);
  });
  fc.assert(property, RUNS);
});

test('one key press moves a tile past its neighbour, and the opposite one brings it back', () => {
  const tiles = added(added([], 'low', 12, 2), 'tall', 12, 6);
  expect(hop(tiles, 'low', 1).map(({ y }) => y)).toEqual([6, 0]);
  expect(hop(hop(tiles, 'low', 1), 'low', -1)).toEqual(tiles);
  expect(hop(tiles, 'low', -1)).toEqual(tiles);
});

test('a merge keeps the changes of both, and mine where they collide', () => {
  const [a, b, c] = added(added(added([], 'a', 4, 2), 'b', 4, 2), 'c', 4, 2) as [Tile, Tile, Tile];
  const mine = boardOf([{ ...a, title: 'Mine' }, { ...b, title: 'Mine' }, c]);
  const theirs = {
    ...boardOf([
      { ...a, height: 5 },
      { ...b, title: 'Theirs' },
    ]),
    name: 'Renamed',
  };
  expect(mergeEdits(boardOf([a, b, c]), mine, theirs)).toMatchObject({
    name: 'Renamed',
    tiles: [{ title: 'Mine', height: 5 }, { title: 'Mine' }],
  });
});

test('a figure leaves out silent devices, faults and other units, and is old only if all are silent', () => {
  const member = (value: number | null, isCurrent = true, unit = '°C') => ({
    isCurrent,
    shown: { property: 'a/b', value, unit },
  });
  expect(
    figureOf([member(90, false), member(2), member(null), member(4), member(40, true, '°F')], 'mean'),
  ).toMatchObject({
    shown: { value: 3 },
    counted: { length: 2 },
    isCurrent: true,
  });
  expect(figureOf([member(1, false), member(5, false)], 'max')).toMatchObject({
    shown: { value: 5 },
    isCurrent: false,
  });
});
