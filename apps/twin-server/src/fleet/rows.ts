import type { Principal } from '../access/principal.ts';
import { isKeyHolder } from '../devices/permissions.ts';
import { type DeviceRecord, isActive } from '../devices/record.ts';
import type { KeyStatus } from '../devices/schemas.ts';
import type { LinkView } from '../link/schemas.ts';
import type { Guard } from '../policies/guard.ts';
import type { Fleet } from './fleet.ts';
import type { Member } from './member.ts';
import type { DeviceDetail, DeviceRow, LatestValue } from './schemas.ts';

const VALUES_PER_ROW = 8;
const MAX_VALUE_LENGTH = 80;

interface Parts {
  readonly fleet: Fleet;
  readonly guard: Guard;
  keyStatus(record: DeviceRecord): KeyStatus;
  linkView(principal: Principal, thingId: string): LinkView | undefined;
}

/** Puts a thing's twin, key, link, events and alerts together, for a table's row or a page of its own. */
export class Rows {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  row(principal: Principal, member: Member): DeviceRow {
    const { fleet } = this.#parts;
    const { device } = member;
    return {
      thingId: member.thingId,
      name: member.name,
      status: member.status(Date.now()),
      lastSeen: member.twin.lastSeen,
      simulated: device?.simulated ?? false,
      suite: device?.suite ?? null,
      keyVersion: device?.key.version ?? null,
      rotating: device?.rotationWishedAt !== undefined,
      faults: [...member.faults],
      openEvents: fleet.eventsOf(member).length,
      firingAlerts: fleet.alertsOf(principal, member).length,
      values: latestValues(member),
    };
  }

  detail(principal: Principal, member: Member): DeviceDetail | undefined {
    const { guard, keyStatus, linkView } = this.#parts;
    const link = linkView(principal, member.thingId);
    if (!link) return undefined;
    const { device, twin, thing } = member;
    const rights = guard.rights(principal, twin);
    const manageKeys = device !== undefined && rights.writeThing.all;
    return {
      ...this.row(principal, member),
      revision: twin.revision,
      thing,
      key: device && rights.readThing.here ? keyStatus(device) : null,
      link,
      may: {
        edit: rights.writeThing.any,
        command: rights.scope('WRITE', 'message').any && (isActive(device) || (!device && !!member.link)),
        manageKeys,
        downloadBundle: manageKeys && isKeyHolder(principal, device),
        editPolicy: guard.can(principal, twin, 'WRITE', 'policy:/'),
      },
    };
  }
}

function latestValues(member: Member): LatestValue[] {
  const declared = member.link?.properties ?? [];
  const values: LatestValue[] = [];
  member.forEachValue((feature, property, value) => {
    if (values.length >= VALUES_PER_ROW || (typeof value === 'object' && value !== null)) return;
    const { label = null, unit = null } =
      declared.find((each) => each.feature === feature && each.property === property) ?? {};
    const isText = typeof value === 'string' || typeof value === 'bigint';
    values.push({
      feature,
      property,
      label,
      unit,
      value: isText ? String(value).slice(0, MAX_VALUE_LENGTH) : value,
    });
  });
  return values;
}
