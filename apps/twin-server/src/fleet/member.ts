import { type DeviceRecord, deviceRecords } from '../devices/record.ts';
import { isObject, type Json, type JsonObject } from '../json/json.ts';
import { type LinkStatus, linkStatuses, presence } from '../link/status.ts';
import { viewThing } from '../policies/guard.ts';
import type { Scope } from '../policies/scope.ts';
import type { Reader } from '../store/collection.ts';
import type { LiveThing } from '../things/record.ts';
import type { DeviceStatus } from './schemas.ts';

export interface Stores {
  readonly data: Reader;
  readonly vault: Reader;
}

/** A thing as one user may see it now. Each fact is looked up when asked for, since a scan needs few. */
export class Member {
  readonly twin: LiveThing;
  readonly scope: Scope;
  /** The readable part of the twin. Whatever is shown, searched or sorted comes from here. */
  readonly thing: JsonObject;
  readonly #stores: Stores;

  constructor(stores: Stores, twin: LiveThing, scope: Scope) {
    this.#stores = stores;
    this.twin = twin;
    this.scope = scope;
    this.thing = viewThing(scope, twin.thing);
  }

  get thingId(): string {
    return this.twin.thing.thingId;
  }

  get name(): string | null {
    const { attributes } = this.thing;
    return isObject(attributes) && typeof attributes.name === 'string' ? attributes.name : null;
  }

  /** A device that went with an earlier thing of this id is not this thing's. */
  get device(): DeviceRecord | undefined {
    const record = this.#stores.vault.get(deviceRecords, this.thingId);
    return record?.revocation &&
      record.revocation.reason === 'thing-deleted' &&
      record.issuedAt < this.twin.created
      ? undefined
      : record;
  }

  get link(): LinkStatus | undefined {
    return this.#stores.data.get(linkStatuses, this.thingId);
  }

  get lastSeen(): number | null {
    return this.twin.lastSeen;
  }

  status(now: number, device: DeviceRecord | undefined = this.device): DeviceStatus {
    if (device?.revocation) return 'revoked';
    const { link } = this;
    // A legacy device has a link status and no record of ours.
    return device || link ? presence(link, this.twin.lastSeen, now) : 'no-device';
  }

  /** A sensor fault is a null that a device reported. */
  get faults(): string[] {
    const faults: string[] = [];
    if (this.twin.lastSeen === null) return faults;
    this.forEachValue((feature, property, value) => {
      if (value === null) faults.push(`${feature}/${property}`);
    });
    return faults;
  }

  forEachValue(visit: (feature: string, property: string, value: Json) => void): void {
    const { features } = this.thing;
    if (!isObject(features)) return;
    for (const id in features) {
      const feature = features[id];
      if (isObject(feature) && isObject(feature.properties)) visitLeaves(id, '', feature.properties, visit);
    }
  }
}

function visitLeaves(
  feature: string,
  prefix: string,
  properties: JsonObject,
  visit: (feature: string, property: string, value: Json) => void,
): void {
  for (const key in properties) {
    const value = properties[key] ?? null;
    if (isObject(value)) visitLeaves(feature, `${prefix}${key}/`, value, visit);
    else visit(feature, prefix + key, value);
  }
}
