import { connectionOf } from '../entities/command.ts';
import { type ThingChange, takenAtOf } from './record.ts';
import type { Provenance } from './schemas.ts';

/** Legacy readings carry no identity, so the server numbers them under this boot id. */
export const LEGACY_BOOT = 'legacy';

/** Undefined for a change that writes no value. */
export function provenanceOf(change: ThingChange): Provenance | undefined {
  if (change.op === 'logged') {
    const { takenAt, uncertaintyMs, writtenBy } = change;
    if (writtenBy) return { takenAt, timing: 'device', origin: { kind: 'user', subject: writtenBy } };
    if (uncertaintyMs === undefined) return { takenAt, timing: 'device', origin: { kind: 'sealed' } };
    return { takenAt, timing: 'estimated', uncertaintyMs, origin: { kind: 'sealed' } };
  }
  if (change.op !== 'reading') {
    if (!('cause' in change) || change.op === 'delete') return undefined;
    const connection = connectionOf(change.cause);
    const origin = {
      kind: 'user',
      subject: change.cause.subject,
      ...(connection && { connection }),
    } as const;
    return { takenAt: takenAtOf(change), timing: change.cause.takenAt ? 'device' : 'arrival', origin };
  }
  const { takenAt, cursor } = change;
  if (cursor.boot === LEGACY_BOOT) return { takenAt, timing: 'arrival', origin: { kind: 'legacy' } };
  return { takenAt, timing: 'device', origin: { kind: 'sealed' } };
}
