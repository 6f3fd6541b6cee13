import { clock } from '../../base/time/clock.ts';
import { descriptionOf, settingSources } from '../../core/devices/description.ts';
import { desiredAnswer } from '../../core/devices/desired.ts';
import { legacyRecords } from '../../core/devices/legacy-record.ts';
import { linkStatuses, presence } from '../../core/devices/link-status.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import { messageResource } from '../../link/commands/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { LinkView } from './schemas.ts';

/** A device's link as one user may see it. Undefined when that user cannot see the thing. */
export function viewLink(reader: Reader, principal: Principal, thingId: string): LinkView | undefined {
  const guard = new Guard(reader);
  const record = findThing(reader, thingId);
  if (!guard.sees(principal, record)) return undefined;
  const status = reader.get(linkStatuses, thingId) ?? {};
  const { properties, commands } = descriptionOf(reader, thingId);
  const rights = guard.rights(principal, record);
  const mayRead = (section: string, { feature, property }: { feature: string; property: string }): boolean =>
    rights.readThing.at(['features', feature, section, ...property.split('/')]).any;
  const mayKnow = (subject: string): boolean =>
    (['READ', 'WRITE'] as const).some(
      (permission) => rights.on(permission, messageResource({ subject })).all,
    );
  const sends = rights.scope('WRITE', 'message');
  const commandFeatures =
    sends.any && !sends.child('inbox').any
      ? Object.keys(Object(record.thing.features)).filter((id) => sends.at(['features', id, 'inbox']).all)
      : undefined;
  return {
    presence: presence(status, record.lastSeen, clock.now(), reader.get(deviceRecords, thingId)?.issuedAt),
    lastSeen: record.lastSeen ?? undefined,
    sessionAt: status.sessionAt,
    heartbeat: status.heartbeat,
    legacy: reader.get(legacyRecords, thingId) !== undefined,
    sleeps: status.sleeps ?? false,
    canRotate: status.canRotate ?? false,
    canJoinGroups: status.canJoinGroups ?? false,
    refusedFrames: status.refusedFrames ?? 0,
    properties: properties.filter((item) => mayRead('properties', item)),
    commands: commands.filter(
      (item) => mayKnow(item.command) || commandFeatures?.some((id) => item.shows?.startsWith(`${id}/`)),
    ),
    commandFeatures,
    settingSources: settingSources(reader, record.thing).filter((item) => mayRead('desiredProperties', item)),
    desiredRefusals: (desiredAnswer(record.thing, status) ?? []).filter((item) =>
      mayRead('desiredProperties', item),
    ),
  };
}
