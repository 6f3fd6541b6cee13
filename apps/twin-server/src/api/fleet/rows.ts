import { clock } from '../../base/time/clock.ts';
import { isKeyHolder } from '../../core/devices/permissions.ts';
import { type DeviceRecord, isActive } from '../../core/devices/record.ts';
import type { KeyStatus } from '../../core/devices/schemas.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { Guard } from '../../core/twins/guard.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { viewLink } from '../link/view.ts';
import type { DeviceDetail, DeviceRow, LatestValue } from './schemas.ts';

const VALUES_PER_ROW = 8;
const MAX_VALUE_LENGTH = 80;

interface Parts {
  readonly fleet: Fleet;
  keyStatus(record: DeviceRecord): KeyStatus;
}

/** Puts a thing's twin, key, link, events and alerts together, for a table's row or a page of its own. */
export class Rows {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  row(reader: Reader, principal: Principal, visible: VisibleThing): DeviceRow {
    const { fleet } = this.#parts;
    const { device, site, type } = visible;
    return {
      thingId: visible.thingId,
      name: visible.name,
      site: site ? { id: site.id, name: site.name } : null,
      type: type ? { id: type.id, name: type.name } : null,
      status: visible.status(clock.now()),
      muted: visible.isMuted,
      lastSeen: visible.twin.lastSeen,
      simulated: device?.simulated ?? false,
      suite: device?.suite ?? null,
      keyVersion: device?.key.version ?? null,
      rotating: device?.rotationWishedAt !== undefined,
      firmware: visible.link?.firmware || null,
      faults: [...visible.faults],
      openEvents: visible.openEvents.length,
      firingAlerts: fleet.alerts.firingOn(reader, principal, visible.thingId).length,
      values: latestValues(visible),
    };
  }

  detail(reader: Reader, principal: Principal, visible: VisibleThing): DeviceDetail | undefined {
    const guard = new Guard(reader);
    const link = viewLink(reader, principal, visible.thingId);
    if (!link) return undefined;
    const { device, twin, thing } = visible;
    const rights = guard.rights(principal, twin);
    const manageKeys = device !== undefined && rights.writeThing.all;
    return {
      ...this.row(reader, principal, visible),
      revision: twin.revision,
      thing,
      key: device && rights.readThing.here ? this.#parts.keyStatus(device) : null,
      link,
      may: {
        edit: rights.writeThing.any,
        command: rights.scope('WRITE', 'message').any && (isActive(device) || (!device && !!visible.link)),
        manageKeys,
        downloadBundle: manageKeys && isKeyHolder(principal, device),
        editPolicy: guard.can(principal, twin, 'WRITE', 'policy:/'),
        delete: rights.writeThing.all,
      },
    };
  }
}

function latestValues(visible: VisibleThing): LatestValue[] {
  const declared = visible.description.properties;
  const values: LatestValue[] = [];
  visible.forEachValue((feature, property, value) => {
    if (values.length >= VALUES_PER_ROW || (typeof value === 'object' && value !== null)) return;
    const {
      label = null,
      unit = null,
      precision,
      words,
    } = declared.find((each) => each.feature === feature && each.property === property) ?? {};
    const isText = typeof value === 'string' || typeof value === 'bigint';
    values.push({
      precision,
      words,
      feature,
      property,
      label,
      unit,
      value: isText ? String(value).slice(0, MAX_VALUE_LENGTH) : value,
    });
  });
  return values;
}
