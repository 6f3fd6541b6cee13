import type { Tile } from '../../features/boards/schemas.ts';
import { typeIdOf } from './demo-devices.ts';
import { PLANS } from './demo-plans.ts';

const climate = { devices: { type: typeIdOf('climate') } };
const weather = { devices: { type: typeIdOf('weather') } };
const all = { devices: { filter: 'like(thingId,"demo:*")' } };
const plans = PLANS.map(({ blocks: _blocks, ...plan }) => plan);

/** Every kind of tile. */
// biome-ignore format: one tile in two lines
export const TILES: readonly Tile[] = [
  { type: 'plan', id: 'plan', x: 0, y: 0, width: 6, height: 5, plans },
  { type: 'gauge', id: 'indoors', title: 'Indoors', x: 6, y: 0, width: 2, height: 3,
    ...climate, property: 'climate/temperature', min: 0, max: 40 },
  { type: 'gauge', id: 'humidity', x: 8, y: 0, width: 2, height: 3,
    ...climate, property: 'climate/humidity' },
  { type: 'gauge', id: 'wind', title: 'Wind', x: 10, y: 0, width: 2, height: 3,
    ...weather, property: 'weather/windSpeed', combine: 'max' },
  { type: 'value', id: 'outdoors', title: 'Outdoors', x: 6, y: 3, width: 3, height: 2,
    ...weather, property: 'weather/temperature' },
  { type: 'value', id: 'pressure', x: 9, y: 3, width: 3, height: 2,
    ...weather, property: 'weather/pressure' },
  { type: 'chart', id: 'week', title: 'Indoor temperature', x: 0, y: 5, width: 8, height: 4,
    ...climate, property: 'climate/temperature', hours: 7 * 24 },
  { type: 'alerts', id: 'alerts', x: 8, y: 5, width: 4, height: 4, ...all },
  { type: 'grid', id: 'devices', x: 0, y: 9, width: 6, height: 3, ...all },
  { type: 'map', id: 'map', x: 6, y: 9, width: 3, height: 3, ...all },
  { type: 'control', id: 'lights', title: 'Lights', x: 9, y: 9, width: 3, height: 3,
    ...climate, command: 'led' },
];
