import type { Json } from '../../../base/json/json.ts';
import { mergePatch, sameJson } from '../../../base/json/merge.ts';
import { getAt, type Path, splitPath } from '../../../base/json/pointer.ts';
import { stringifyJson } from '../../../base/json/text.ts';
import { desiredAnswer } from '../../../core/devices/desired.ts';
import { legacyRecords } from '../../../core/devices/legacy-record.ts';
import { linkStatuses } from '../../../core/devices/link-status.ts';
import { deviceRecords } from '../../../core/devices/record.ts';
import { findThing } from '../../../core/twins/record.ts';
import { ownValueAt } from '../../../core/types/record.ts';
import type { Reader } from '../../../storage/contract/collection.ts';
import type { Needs } from '../../feature.ts';
import type { Item } from '../record.ts';
import { type DesiredAction, MAX_VALUE_BYTES } from '../schemas.ts';
import { deviceChanges, isOnline, linkChanges, twinWrites } from './devices.ts';
import { DELETED, REVOKED, type Task, withdrawn } from './task.ts';

export function desiredTask({ data, things }: Needs<'data' | 'things'>, action: DesiredAction): Task {
  const path = ['features', action.feature, 'desiredProperties', ...splitPath(action.property)];
  const value = action.value as Json;
  return {
    follows: [linkChanges, twinWrites, deviceChanges],
    resource: `thing:/${path.join('/')}`,

    async start(actor, { thingId }) {
      const previous = await data.read((reader) => {
        const thing = findThing(reader, thingId)?.thing;
        return thing && ownValueAt(reader, thing, path);
      });
      // A merge, unlike a put, also makes the feature for a device that has yet to report it.
      await things.execute({ actor, method: 'PATCH', id: thingId, path, value, headers: {} });
      const isKept = previous !== undefined && stringifyJson(previous).length <= MAX_VALUE_BYTES;
      return () => ({ thingId, state: 'queued', ...(isKept && { previous }) });
    },

    check: (reader, item) => check(reader, item, action, path),

    async withdraw(actor, { thingId, previous }) {
      if (sameJson(previous, value)) {
        const reason = 'Cancelled. The twin asked for this value before the job, and still does.';
        return () => ({ thingId, state: 'unknown', reason });
      }
      const method = previous === undefined ? 'DELETE' : 'PUT';
      await things.execute({ actor, method, id: thingId, path, value: previous, headers: {} });
      return (transaction) => withdrawn(thingId, isOnline(transaction, thingId));
    },
  };
}

function check(reader: Reader, item: Item, action: DesiredAction, path: Path): Item {
  const { thingId } = item;
  const thing = findThing(reader, thingId)?.thing;
  if (!thing) return { thingId, state: 'failed', reason: DELETED };
  if (action.value === null)
    return { thingId, state: 'acknowledged', reason: 'The desired value is cleared.' };
  const desired = getAt(thing, path);
  if (!sameJson(desired, mergePatch(desired, action.value as Json)))
    return { thingId, state: 'expired', reason: 'Another value took its place before the device answered.' };

  const device = reader.get(deviceRecords, thingId);
  if (device?.revocation) return { thingId, state: 'failed', reason: REVOKED };
  if (!device) {
    return reader.get(legacyRecords, thingId)
      ? { thingId, state: 'failed', reason: 'The twin has the value, but a legacy device takes no settings.' }
      : { thingId, state: 'acknowledged', reason: 'The twin has the value. It has no device to ask.' };
  }
  const link = reader.get(linkStatuses, thingId);
  const refusals = link?.desiredAnswered === undefined ? undefined : desiredAnswer(thing, link);
  if (!refusals) return item;
  const refusal = refusals.find(
    ({ feature, property }) => feature === action.feature && overlap(splitPath(property), path.slice(3)),
  );
  return refusal
    ? { thingId, state: 'failed', reason: 'The device refused the value.', reply: refusal.reason }
    : { thingId, state: 'acknowledged' };
}

/** Whether one path lies within the other. */
function overlap(one: Path, other: Path): boolean {
  return one.every((key, index) => index >= other.length || key === other[index]);
}
