import { isDeepStrictEqual } from 'node:util';
import type { FirmwareReport } from '@twinseal/envelope';
import { linkStatuses } from '../../core/devices/link-status.ts';
import { hasRole } from '../../core/identity/principal.ts';
import type { Users } from '../../core/identity/users.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Store, Transaction } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import { fail, move } from './progress.ts';
import {
  findRelease,
  firmwareOf,
  firmwareRecords,
  isPending,
  keySteps,
  type ReleaseRecord,
  releaseRecords,
  rolloutRecords,
  type UpdateRecord,
  updatesIn,
} from './record.ts';

/** Leave to pull one image, for as long as its rollout runs. */
export interface Grant {
  readonly rolloutId: string;
  readonly release: ReleaseRecord;
}

export function isInForce(data: Store, { rolloutId }: Grant): boolean {
  return data.all(rolloutRecords).get(rolloutId)?.state === 'running';
}

export interface Answer {
  readonly attempt: number;
  /** A signed statement in hex, or nothing. */
  readonly signed: string;
  readonly grant?: Grant;
}

export type ReportParts = Needs<'data' | 'users'>;

const NOTHING: Answer = { attempt: 0, signed: '' };

/** Stores what a device says of its firmware, and decides what it is offered. */
export function takeReport(parts: ReportParts, thingId: string, report: FirmwareReport): Promise<Answer> {
  const { data, users } = parts;
  return data.transact((transaction) => {
    if (!findThing(transaction, thingId)) return NOTHING;
    const version = versionOf(data, report);
    noteRunning(transaction, thingId, { ...report, version });
    const { followed } = firmwareOf(transaction, thingId);
    const reported = updatesIn(transaction, thingId, followed).find(
      ({ attempt }) => attempt === report.attempt,
    );
    if (reported) noteAttempt(transaction, reported, report);
    if (report.state === 'on-trial') return NOTHING;

    const step = transaction.get(keySteps, report.keyId);
    if (step) return { attempt: 0, signed: step.signed };
    const [update] = updatesIn(transaction, thingId, followed.slice(0, 1));
    return update && isPending(update) ? offer(transaction, users, update, { ...report, version }) : NOTHING;
  });
}

/** An image that came by cable does not know which release it is, but its build id tells. */
function versionOf(data: Store, { board, version, build }: FirmwareReport): string {
  const releases = data.all(releaseRecords);
  if (build === '' || releases.get(`${board}/${version}`)?.build === build) return version;
  return (
    [...releases.values()].find((release) => release.board === board && release.build === build)?.version ??
    version
  );
}

function noteRunning(transaction: Transaction, thingId: string, report: FirmwareReport): void {
  const { board, version, securityVersion, keyId } = report;
  const running = { board, version, securityVersion, keyId };
  const known = firmwareOf(transaction, thingId);
  if (!isDeepStrictEqual(known.running, running))
    transaction.write(firmwareRecords, thingId, { ...known, running });
  if ((transaction.get(linkStatuses, thingId)?.firmware ?? '') !== version)
    transaction.write(linkStatuses, thingId, { firmware: version });
}

function noteAttempt(
  transaction: Transaction,
  update: UpdateRecord,
  { board, state, offset }: FirmwareReport,
): void {
  const isOpen = isPending(update) || update.state === 'on-trial' || update.reason === 'silent';
  if (!isOpen || state === 'idle') return;
  if (state === 'loading') {
    const version = transaction.get(rolloutRecords, update.rolloutId)?.version ?? '';
    const size = findRelease(transaction, board, version)?.size ?? Number.POSITIVE_INFINITY;
    move(transaction, update, { state, percent: Math.min(100, Math.floor((100 * offset) / size)) });
  } else if (state === 'on-trial' || state === 'installed') {
    move(transaction, update, { state, percent: 100 });
  } else {
    fail(transaction, update, state);
  }
}

function offer(
  transaction: Transaction,
  users: Users,
  update: UpdateRecord,
  { board, version }: FirmwareReport,
): Answer {
  const rollout = transaction.get(rolloutRecords, update.rolloutId);
  if (rollout?.state !== 'running' || update.stage > rollout.stage) {
    move(transaction, update, { state: 'waiting' });
    return NOTHING;
  }
  const release = findRelease(transaction, board, rollout.version);
  // The author may have lost the device since the rollout began.
  const author = users.principal(rollout.by);
  const twin = findThing(transaction, update.thingId);
  const isAllowed =
    author && hasRole(author, 'operator') && new Guard(transaction).can(author, twin, 'WRITE', 'thing:/');
  if (!isAllowed) move(transaction, update, { state: 'skipped', reason: 'not-allowed' });
  else if (version === rollout.version) move(transaction, update, { state: 'installed', percent: 100 });
  else if (!release) move(transaction, update, { state: 'skipped', reason: 'wrong-board' });
  else return { attempt: update.attempt, signed: release.signed, grant: { rolloutId: rollout.id, release } };
  return NOTHING;
}
