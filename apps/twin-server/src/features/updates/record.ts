import type { Manifest } from '@twinseal/envelope';
import { type Index, largeRecords, type Reader, records } from '../../storage/contract/collection.ts';
import type { LoaderFile } from './limits.ts';
import type { Reason } from './reasons.ts';
import type { DeviceFirmware, RolloutState, Signed, UpdateState } from './schemas.ts';

export interface ReleaseRecord extends Manifest, Signed {
  /** The id that a device reports while it runs this image, in hex. */
  readonly build: string;
  /** Starts the names of its files among the blobs. */
  readonly blob: string;
  /** The sizes of the files that it has for blank boards. */
  readonly loader: Partial<Record<LoaderFile, number>>;
  readonly publishedAt: number;
}

/** By `board/version`. */
export const releaseRecords = records<ReleaseRecord>('firmware-releases');

export function findRelease(reader: Reader, board: string, version: string): ReleaseRecord | undefined {
  return reader.get(releaseRecords, `${board}/${version}`);
}

/** By the id of the key that is replaced. */
export const keySteps = records<{ readonly signed: string; readonly nextKeyId: string }>(
  'firmware-key-steps',
);

export interface RolloutRecord {
  readonly id: string;
  readonly version: string;
  readonly by: string;
  readonly startedAt: number;
  readonly state: RolloutState;
  readonly haltReason?: string | undefined;
  readonly stageSizes: readonly number[];
  /** The latest stage that has begun, from 1. */
  readonly stage: number;
  readonly stageBeganAt: number;
  /** Set once the stage is through, and is being watched for crashes. */
  readonly watchedSince?: number | undefined;
  readonly watchSeconds: number;
  readonly stageSeconds: number;
  readonly maxFailures: number;
  /** Since it was started or last resumed. */
  readonly failures: number;
}

export const rolloutRecords = records<RolloutRecord>('firmware-rollouts');

export function hasEnded({ state }: RolloutRecord): boolean {
  return state === 'finished' || state === 'cancelled';
}

/** One device in one rollout. */
export interface UpdateRecord {
  readonly thingId: string;
  readonly rolloutId: string;
  readonly stage: number;
  /** Random. A device acts on each number once, and names it in its reports. */
  readonly attempt: number;
  readonly state: UpdateState;
  readonly reason?: Reason | undefined;
  readonly percent: number;
  readonly at: number;
}

/** Terms are `rolloutId/state/stage`. */
export const updatesByState: Index<UpdateRecord> = {
  name: 'by-state',
  terms: ({ rolloutId, state, stage }) => [`${rolloutId}/${state}/${stage}`],
};

/** By `thingId/rolloutId`. */
export const updateRecords = largeRecords<UpdateRecord>('firmware-updates', { indexes: [updatesByState] });

export function updateKey(thingId: string, rolloutId: string): string {
  return `${thingId}/${rolloutId}`;
}

export function isPending({ state }: UpdateRecord): boolean {
  return state === 'waiting' || state === 'loading';
}

export interface FirmwareRecord {
  /** As the device last reported it. */
  readonly running: DeviceFirmware['running'];
  /** Every rollout that has a record of the device, newest first. */
  readonly rolloutIds: readonly string[];
  /** The rollout that the device follows, and the one before, on which it may still report. */
  readonly followed: readonly string[];
}

export const devicesByKey: Index<FirmwareRecord> = {
  name: 'by-release-key',
  terms: ({ running }) => (running?.keyId ? [running.keyId] : []),
};

/** By thing id. */
export const firmwareRecords = largeRecords<FirmwareRecord>('firmware-devices', { indexes: [devicesByKey] });

const UNKNOWN: FirmwareRecord = { running: null, rolloutIds: [], followed: [] };

export function firmwareOf(reader: Reader, thingId: string): FirmwareRecord {
  return reader.get(firmwareRecords, thingId) ?? UNKNOWN;
}

export function updatesIn(reader: Reader, thingId: string, rolloutIds: readonly string[]): UpdateRecord[] {
  return rolloutIds.flatMap((id) => reader.get(updateRecords, updateKey(thingId, id)) ?? []);
}
