import { isKeyHolder } from '../../core/devices/permissions.ts';
import { type DeviceRecord, isActive } from '../../core/devices/record.ts';
import type { KeyStatus } from '../../core/devices/schemas.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Guard } from '../../core/twins/guard.ts';
import type { LinkView } from '../link/schemas.ts';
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

  row(principal: Principal, visible: VisibleThing): DeviceRow {
    const { fleet } = this.#parts;
    const { device } = visible;
    return {
      thingId: visible.thingId,
      name: visible.name,
      status: visible.status(Date.now()),
      lastSeen: visible.twin.lastSeen,
      simulated: device?.simulated ?? false,
      suite: device?.suite ?? null,
      keyVersion: device?.key.version ?? null,
      rotating: device?.rotationWishedAt !== undefined,
      faults: [...visible.faults],
      openEvents: fleet.eventsOf(visible).length,
      firingAlerts: fleet.alerts.firingOn(principal, visible.thingId).length,
      values: latestValues(visible),
    };
  }

  detail(principal: Principal, visible: VisibleThing): DeviceDetail | undefined {
    const { guard, keyStatus, linkView } = this.#parts;
    const link = linkView(principal, visible.thingId);
    if (!link) return undefined;
    const { device, twin, thing } = visible;
    const rights = guard.rights(principal, twin);
    const manageKeys = device !== undefined && rights.writeThing.all;
    return {
      ...this.row(principal, visible),
      revision: twin.revision,
      thing,
      key: device && rights.readThing.here ? keyStatus(device) : null,
      link,
      may: {
        edit: rights.writeThing.any,
        command: rights.scope('WRITE', 'message').any && (isActive(device) || (!device && !!visible.link)),
        manageKeys,
        downloadBundle: manageKeys && isKeyHolder(principal, device),
        editPolicy: guard.can(principal, twin, 'WRITE', 'policy:/'),
      },
    };
  }
}

function latestValues(visible: VisibleThing): LatestValue[] {
  const declared = visible.link?.properties ?? [];
  const values: LatestValue[] = [];
  visible.forEachValue((feature, property, value) => {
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
