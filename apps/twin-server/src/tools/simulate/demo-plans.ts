import { encode } from 'fast-png';
import type { Plan } from '../../features/boards/schemas.ts';
import { NURSERY, OFFICE } from './demo-devices.ts';

/** A plan is 100 by 56 units. */
const [WIDTH, HEIGHT, PIXELS] = [100, 56, 12];
const WALL = 0.6;
// biome-ignore format: one colour a line
const INKS = {
  paper: [255, 255, 255],
  floor: [244, 242, 236],
  glass: [228, 243, 242],
  grass: [233, 243, 226],
  plant: [190, 219, 180],
  furniture: [221, 216, 204],
  wall: [112, 130, 130],
};

type Ink = keyof typeof INKS;
type Block = readonly [ink: Ink, x: number, y: number, width: number, height: number];

function room(floor: Ink, x: number, y: number, width: number, height: number): Block[] {
  return [
    ['wall', x, y, width + WALL, height + WALL],
    [floor, x + WALL, y + WALL, width - WALL, height - WALL],
  ];
}

function row(count: number, [ink, x, y, width, height]: Block, across: number, down = 0): Block[] {
  return Array.from({ length: count }, (_, index) => [
    ink,
    x + index * across,
    y + index * down,
    width,
    height,
  ]);
}

/** Later blocks cover earlier ones, which is how the doors are cut. */
export const PLANS: readonly (Plan & { readonly blocks: readonly Block[] })[] = [
  {
    siteId: NURSERY,
    pictureId: 'demo-nursery-plan',
    blocks: [
      ['grass', 66, 2, 32, 52],
      ...[5, 15, 25, 35, 45].flatMap((y) => row(3, ['plant', 70, y, 5, 5], 9.5)),
      ...room('glass', 2, 2, 60, 30),
      ...row(4, ['plant', 6, 6, 24, 3], 0, 6.5),
      ...row(4, ['plant', 35, 6, 24, 3], 0, 6.5),
      ...room('floor', 2, 32, 36, 21),
      ...room('floor', 38, 32, 24, 21),
      ['furniture', 4, 48, 22, 3.5],
      ['furniture', 4, 34.5, 3.5, 11],
      ['furniture', 57, 35, 3.5, 15],
      ['floor', 30, 32, 5, WALL],
      ['floor', 38, 41, WALL, 5],
      ['floor', 45, 53, 6, WALL],
    ],
    pins: [
      { thingId: 'demo:greenhouse', x: 0.27, y: 0.26 },
      { thingId: 'demo:workshop', x: 0.13, y: 0.77 },
      { thingId: 'demo:orchard', x: 0.96, y: 0.3 },
      { thingId: 'demo:badge-2', x: 0.53, y: 0.8 },
    ],
  },
  {
    siteId: OFFICE,
    pictureId: 'demo-office-plan',
    blocks: [
      ['grass', 70, 2, 28, 24],
      ...room('floor', 2, 2, 66, 33),
      ...[7, 22].flatMap((y) => row(4, ['furniture', 7, y, 10, 7], 15.5)),
      ...room('glass', 2, 35, 30, 18),
      ['furniture', 9, 41, 17, 6.5],
      ...room('floor', 32, 35, 36, 18),
      ...room('floor', 68, 28, 29, 25),
      ...row(3, ['furniture', 92, 31, 3.5, 5.5], 0, 7),
      ['floor', 22, 35, 5, WALL],
      ['floor', 44, 35, 12, WALL],
      ['floor', 68, 42, WALL, 5],
      ['floor', 46, 53, 8, WALL],
    ],
    pins: [
      { thingId: 'demo:office', x: 0.31, y: 0.28 },
      { thingId: 'demo:roof', x: 0.96, y: 0.18 },
      { thingId: 'demo:badge-1', x: 0.5, y: 0.83 },
      { thingId: 'demo:mains', x: 0.88, y: 0.74 },
    ],
  },
];

/** As a PNG. */
export function drawPlan(blocks: readonly Block[]): Uint8Array {
  const pixels = (units: number): number => Math.round(units * PIXELS);
  const [width, height] = [pixels(WIDTH), pixels(HEIGHT)];
  const data = new Uint8Array(width * height);
  for (const [ink, x, y, across, down] of blocks) {
    for (let line = pixels(y); line < pixels(y + down); line++)
      data.fill(Object.keys(INKS).indexOf(ink), line * width + pixels(x), line * width + pixels(x + across));
  }
  return encode({ width, height, data, depth: 8, channels: 1, palette: Object.values(INKS) });
}
