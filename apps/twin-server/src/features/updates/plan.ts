import { clock } from '../../base/time/clock.ts';
import { linkStatuses, presence } from '../../core/devices/link-status.ts';
import { deviceRecords, isActive } from '../../core/devices/record.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import { move, newAttempt } from './progress.ts';
import type { Reason } from './reasons.ts';
import {
  findRelease,
  firmwareOf,
  firmwareRecords,
  isPending,
  updateKey,
  updateRecords,
  updatesIn,
} from './record.ts';

/** A selected thing, and its place in a rollout. */
export interface Target {
  readonly thingId: string;
  readonly state: 'waiting' | 'installed' | 'skipped';
  readonly reason?: Reason;
  /** Waiting devices enter the stages from the lowest rank up. */
  readonly rank?: number;
  stage?: number;
}

export interface Wish {
  readonly principal: Principal;
  readonly version: string;
  /** Whether the things were named one by one. */
  readonly isNamed: boolean;
}

/** Undefined for a thing that the user may not change. */
export function assess(
  reader: Reader,
  { principal, version, isNamed }: Wish,
  thingId: string,
): Target | undefined {
  const twin = findThing(reader, thingId);
  if (!twin || !new Guard(reader).can(principal, twin, 'WRITE', 'thing:/')) return undefined;
  const { running } = firmwareOf(reader, thingId);
  const link = reader.get(linkStatuses, thingId);
  const skip = (reason: Reason): Target => ({ thingId, state: 'skipped', reason });
  if (!isActive(reader.get(deviceRecords, thingId))) return skip('no-device');
  // A named device waits all the same: its first report may be on its way.
  if (!running && link?.sessionAt !== undefined && !isNamed) return skip('cannot-update');
  if (running && !findRelease(reader, running.board, version)) return skip('wrong-board');
  if (running?.version === version) return { thingId, state: 'installed' };
  // The first stage should tell soon, and should not be the same devices every time.
  const order = ['online', 'asleep', 'offline', 'never-seen'].indexOf(
    presence(link, twin.lastSeen, clock.now()),
  );
  return { thingId, state: 'waiting', rank: order + Math.random() };
}

/** Gives each waiting target its stage, and returns the stages' sizes. None is empty, unless it is the only one. */
export function assignStages(targets: readonly Target[], percentages: readonly number[]): number[] {
  const waiting = targets
    .filter(({ state }) => state === 'waiting')
    .sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
  const ends = [...new Set([...percentages, 100].map((share) => Math.ceil((share * waiting.length) / 100)))];
  for (const [place, target] of waiting.entries()) target.stage = 1 + ends.findIndex((end) => place < end);
  return ends.map((end, index) => end - (ends[index - 1] ?? 0));
}

/** Unless it is skipped, the device leaves the rollout that it followed before. */
export function enter(
  transaction: Transaction,
  rolloutId: string,
  { thingId, state, reason, stage = 0 }: Target,
): void {
  if (!findThing(transaction, thingId)) return;
  const known = firmwareOf(transaction, thingId);
  const latest = known.followed.slice(0, 1);
  const [earlier] = updatesIn(transaction, thingId, latest);
  const follows = state !== 'skipped';
  if (follows && earlier && isPending(earlier))
    move(transaction, earlier, { state: 'skipped', reason: 'superseded' });
  transaction.write(firmwareRecords, thingId, {
    ...known,
    rolloutIds: [rolloutId, ...known.rolloutIds],
    followed: follows ? [rolloutId, ...latest] : known.followed,
  });
  const percent = state === 'installed' ? 100 : 0;
  const update = {
    thingId,
    rolloutId,
    stage,
    attempt: newAttempt(),
    state,
    reason,
    percent,
    at: transaction.now,
  };
  transaction.write(updateRecords, updateKey(thingId, rolloutId), update);
}
