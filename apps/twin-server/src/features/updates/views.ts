import type { Principal } from '../../core/identity/principal.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Reader, Store } from '../../storage/contract/collection.ts';
import type { Found } from '../../storage/contract/scan.ts';
import { REASON_TEXTS } from './reasons.ts';
import {
  firmwareOf,
  type RolloutRecord,
  rolloutRecords,
  type UpdateRecord,
  updateRecords,
  updatesByState,
  updatesIn,
} from './record.ts';
import { isShownTo, requireRollout } from './rollouts.ts';
import {
  type DeviceFirmware,
  type DeviceUpdate,
  type FirmwareRollout,
  UPDATE_STATES,
  type UpdatePage,
  type UpdateQuery,
} from './schemas.ts';

/** Newest first. */
export async function listRollouts(data: Store, principal: Principal): Promise<FirmwareRollout[]> {
  const shown = [...data.all(rolloutRecords).values()].filter((rollout) => isShownTo(principal, rollout));
  const views: FirmwareRollout[] = [];
  for (const rollout of shown.sort((a, b) => b.startedAt - a.startedAt))
    views.push(await viewRollout(data, rollout));
  return views;
}

export async function getRollout(data: Store, principal: Principal, id: string): Promise<FirmwareRollout> {
  return viewRollout(data, await data.read((reader) => requireRollout(reader, principal, id)));
}

async function viewRollout(data: Store, rollout: RolloutRecord): Promise<FirmwareRollout> {
  const { id, version, by, startedAt, state, haltReason = null, stage, maxFailures, watchedSince } = rollout;
  const counts = { waiting: 0, loading: 0, 'on-trial': 0, installed: 0, failed: 0, skipped: 0 };
  await Promise.all(
    UPDATE_STATES.map(async (each) => {
      counts[each] = await data.count(updateRecords, { index: updatesByState, prefix: `${id}/${each}/` });
    }),
  );
  const nextStageAt = watchedSince === undefined ? null : watchedSince + rollout.watchSeconds * 1000;
  return {
    id,
    version,
    by,
    startedAt,
    state,
    haltReason,
    stage,
    stageSizes: [...rollout.stageSizes],
    nextStageAt,
    maxFailures,
    counts,
  };
}

/** By state and stage. A page leaves out the things that the user may no longer see, and may then be short. */
export async function listUpdates(
  data: Store,
  principal: Principal,
  id: string,
  query: UpdateQuery,
): Promise<UpdatePage> {
  const { state, limit = 100, cursor } = query;
  await data.read((reader) => requireRollout(reader, principal, id));
  const prefix = state ? `${id}/${state}/` : `${id}/`;
  let found: Found<UpdateRecord>[] = [];
  for await (found of data.scan(updateRecords, {
    index: updatesByState,
    prefix,
    pageSize: limit + 1,
    after: placeOf(id, cursor),
  }))
    break;
  const page = found.slice(0, limit).map(({ value }) => value);
  const items = await data.read((reader) =>
    page
      .filter(({ thingId }) => maySee(reader, principal, thingId))
      .flatMap((update) => viewUpdate(reader, update)),
  );
  const last = found.length > limit ? page.at(-1) : undefined;
  return { items, ...(last && { cursor: `${last.state}/${last.stage}/${last.thingId}` }) };
}

function placeOf(id: string, cursor: string | undefined): { term: string; key: string } | undefined {
  const [state, stage, thingId] = cursor?.split('/') ?? [];
  return thingId === undefined ? undefined : { term: `${id}/${state}/${stage}`, key: `${thingId}/${id}` };
}

export function getDeviceFirmware(
  data: Store,
  principal: Principal,
  thingId: string,
): Promise<DeviceFirmware> {
  return data.read((reader) => {
    if (!maySee(reader, principal, thingId)) throw thingNotFound(thingId);
    const { running, rolloutIds } = firmwareOf(reader, thingId);
    return {
      running,
      updates: updatesIn(reader, thingId, rolloutIds).flatMap((update) => viewUpdate(reader, update)),
    };
  });
}

function maySee(reader: Reader, principal: Principal, thingId: string): boolean {
  return new Guard(reader).sees(principal, findThing(reader, thingId));
}

function viewUpdate(reader: Reader, update: UpdateRecord): DeviceUpdate[] {
  const { thingId, rolloutId, stage, state, reason = null, percent, at } = update;
  const rollout = reader.get(rolloutRecords, rolloutId);
  if (!rollout) return [];
  const waiting = state === 'waiting' ? waitsFor(reader, update, rollout) : null;
  const detail = reason ? REASON_TEXTS[reason] : waiting;
  return [{ thingId, rolloutId, version: rollout.version, stage, state, reason, detail, percent, at }];
}

function waitsFor(reader: Reader, { thingId, stage }: UpdateRecord, rollout: RolloutRecord): string {
  if (rollout.state !== 'running') return `The rollout is ${rollout.state}.`;
  if (stage > rollout.stage) return `Stage ${stage} has not begun.`;
  return firmwareOf(reader, thingId).running
    ? 'It starts when the device is next heard.'
    : 'The device has not yet said that it takes updates.';
}
