import { ApiError } from '../../base/errors.ts';
import type { Json } from '../../base/json/json.ts';
import { checkKey } from '../../base/json/keys.ts';
import { splitPath } from '../../base/json/pointer.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { inGroups } from '../../base/pacing.ts';
import type { DeviceKeys } from '../../core/devices/device-keys.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { Selection } from '../../core/fleet/schemas.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import type { Things } from '../../core/twins/things.ts';
import type { Commands } from '../../link/commands/commands.ts';
import type { BulkAction, BulkRequest, BulkResult } from './schemas.ts';

const FAILURES_SHOWN = 100;
/** It is stored once for each device, and must fit in a frame to reach one. */
const MAX_VALUE_BYTES = 4000;

export interface BulkParts {
  readonly things: Things;
  readonly fleet: Fleet;
  readonly commands: Commands;
  readonly deviceKeys: DeviceKeys;
}

/** Each thing goes through the same checks and audit as a single request, and fails by itself. */
export async function actOnMany(
  parts: BulkParts,
  principal: Principal,
  request: BulkRequest,
): Promise<BulkResult> {
  const { select, all, action } = request;
  if (!all && !narrows(select)) {
    throw new ApiError(
      400,
      'fleet:selection.empty',
      'The selection names nothing. To act on the whole fleet, send "all": true.',
    );
  }
  const act = actionOn(parts, principal, action);
  const thingIds = await parts.fleet.selectIds(principal, select);
  const failures = [...new Set(select.thingIds)]
    .filter((thingId) => !parts.fleet.find(principal, thingId))
    .map((thingId) => ({ thingId, message: thingNotFound(thingId).message }));
  let succeeded = 0;
  await inGroups(thingIds, async (thingId) => {
    try {
      await act(thingId);
      succeeded++;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      failures.push({ thingId, message: error.message });
    }
  });
  return { succeeded, failed: failures.length, failures: failures.slice(0, FAILURES_SHOWN) };
}

function narrows({ thingIds, q, filter, status }: Selection): boolean {
  return Boolean(thingIds || q?.trim() || filter?.trim() || status);
}

function actionOn(
  { commands, deviceKeys, things }: BulkParts,
  actor: Principal,
  action: BulkAction,
): (thingId: string) => Promise<unknown> {
  switch (action.type) {
    case 'command':
      return (thingId) => commands.send(actor, thingId, action);
    case 'rotate':
      return (thingId) => deviceKeys.rotate(actor, thingId);
    case 'revoke':
      return (thingId) => deviceKeys.revoke(actor, thingId);
    case 'desired': {
      const keys = splitPath(action.property);
      for (const key of [action.feature, keys[0] ?? '', ...keys]) checkKey(key);
      if (Buffer.byteLength(stringifyJson(action.value)) > MAX_VALUE_BYTES) {
        throw new ApiError(
          413,
          'fleet:value.toolarge',
          `A desired value takes at most ${MAX_VALUE_BYTES} bytes.`,
        );
      }
      const path = ['features', action.feature, 'desiredProperties', ...keys];
      // A merge, unlike a put, also makes the feature for a device that has yet to report it.
      return (id) =>
        things.execute({ actor, method: 'PATCH', id, path, value: action.value as Json, headers: {} });
    }
  }
}
