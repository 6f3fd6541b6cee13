import type { Json } from '../../base/json/json.ts';
import type { PointOrigin } from './schemas.ts';

/** How every CSV of points tells where each came from. */
export const ORIGIN_COLUMNS = ['origin', 'written by', 'time may be off by (s)'];

export function originCells({ kind, subject, uncertaintyMs }: PointOrigin): Json[] {
  return [kind, subject ?? null, uncertaintyMs === undefined ? null : uncertaintyMs / 1000];
}
