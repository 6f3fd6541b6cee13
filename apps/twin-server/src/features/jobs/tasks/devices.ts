import { clock } from '../../../base/time/clock.ts';
import type { ChangeKind } from '../../../core/changes/kind.ts';
import type { Presence } from '../../../core/devices/link-schemas.ts';
import { linkStatuses, presence } from '../../../core/devices/link-status.ts';
import { deviceRecords } from '../../../core/devices/record.ts';
import { findThing, things } from '../../../core/twins/record.ts';
import type { Reader } from '../../../storage/contract/collection.ts';

export const deviceChanges: ChangeKind<string> = { collection: deviceRecords, describe: ({ key }) => key };
export const linkChanges: ChangeKind<string> = { collection: linkStatuses, describe: ({ key }) => key };
export const twinWrites: ChangeKind<string> = {
  collection: things,
  describe: ({ key }) => key,
  skipsFrequent: true,
};

export function presenceOf(reader: Reader, thingId: string): Presence {
  return presence(reader.get(linkStatuses, thingId), findThing(reader, thingId)?.lastSeen, clock.now());
}

export function isOnline(reader: Reader, thingId: string): boolean {
  return presenceOf(reader, thingId) === 'online';
}
