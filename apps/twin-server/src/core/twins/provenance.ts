import type { ThingChange } from './record.ts';

/** Legacy readings carry no identity, so the server numbers them under this boot id. */
export const LEGACY_BOOT = 'legacy';

export type Origin = { kind: 'sealed' } | { kind: 'legacy' } | { kind: 'user'; subject: string };

/** When a value was taken, and who vouches for it. It is an alias, so that it counts as JSON. */
export type Provenance = {
  /** Unix time in ms. */
  readonly takenAt: number;
  /**
   * `device`: by the device's clock, as its session ties that to the server's. `arrival`: when the server
   * got it, since the sender gave no time. `estimated`: up to `uncertaintyMs` earlier or later.
   */
  readonly timing: 'device' | 'arrival' | 'estimated';
  readonly uncertaintyMs?: number;
  readonly origin: Origin;
};

/** Undefined for a change that writes no value. */
export function provenanceOf(change: ThingChange): Provenance | undefined {
  if (change.op === 'logged') {
    const { takenAt, uncertaintyMs } = change;
    if (uncertaintyMs === undefined) return { takenAt, timing: 'device', origin: { kind: 'sealed' } };
    return { takenAt, timing: 'estimated', uncertaintyMs, origin: { kind: 'sealed' } };
  }
  if (change.op !== 'reading') {
    if (!('cause' in change) || change.op === 'delete') return undefined;
    return { takenAt: change.at, timing: 'arrival', origin: { kind: 'user', subject: change.cause.subject } };
  }
  const { takenAt, cursor } = change;
  if (cursor.boot === LEGACY_BOOT) return { takenAt, timing: 'arrival', origin: { kind: 'legacy' } };
  return { takenAt, timing: 'device', origin: { kind: 'sealed' } };
}
