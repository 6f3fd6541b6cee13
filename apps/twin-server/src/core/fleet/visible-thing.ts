import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { type Description, descriptionOf } from '../devices/description.ts';
import { type LinkStatus, linkStatuses, presence } from '../devices/link-status.ts';
import { type DeviceRecord, deviceRecords } from '../devices/record.ts';
import { type EventGroup, groupsOf, isOpen } from '../events/record.ts';
import { mayReport } from '../policies/enforcer.ts';
import type { Scope } from '../policies/scope.ts';
import { type SiteRecord, siteOf } from '../sites/record.ts';
import { viewThing } from '../twins/guard.ts';
import type { LiveThing } from '../twins/record.ts';
import { type TypeRecord, typeOf } from '../types/record.ts';
import type { DeviceStatus } from './schemas.ts';

const NO_FAULTS: readonly string[] = [];

type ValueVisitor = (feature: string, property: string, value: Json) => void;

/** A thing as one user may see it now. Each fact is worked out when asked for, since a scan needs few. */
export class VisibleThing {
  readonly twin: LiveThing;
  /** What the user may read of it. */
  readonly scope: Scope;
  readonly #reader: Reader;
  /** Null once it is known that there is none. */
  #device: DeviceRecord | null | undefined;

  constructor(reader: Reader, twin: LiveThing, scope: Scope) {
    this.twin = twin;
    this.scope = scope;
    this.#reader = reader;
  }

  get thingId(): string {
    return this.twin.thing.thingId;
  }

  /** The readable part of the twin. Whatever is shown, searched or sorted comes from here. */
  get thing(): JsonObject {
    return viewThing(this.scope, this.twin.thing);
  }

  get name(): string | null {
    const { attributes } = this.thing;
    return isObject(attributes) && typeof attributes.name === 'string' ? attributes.name : null;
  }

  /** A device that went with an earlier thing of this id is not this thing's. */
  get device(): DeviceRecord | undefined {
    if (this.#device === undefined) this.#device = this.#reader.get(deviceRecords, this.thingId) ?? null;
    const device = this.#device ?? undefined;
    const isEarlier = device?.revocation?.reason === 'thing-deleted' && device.issuedAt < this.twin.created;
    return isEarlier ? undefined : device;
  }

  get link(): LinkStatus | undefined {
    return this.#reader.get(linkStatuses, this.thingId);
  }

  get openEvents(): EventGroup[] {
    return this.scope.here ? groupsOf(this.#reader, this.thingId).filter(isOpen) : [];
  }

  get type(): TypeRecord | undefined {
    return typeOf(this.#reader, this.thingId);
  }

  get description(): Description {
    return descriptionOf(this.#reader, this.thingId);
  }

  get site(): SiteRecord | undefined {
    return this.scope.here ? siteOf(this.#reader, this.twin.thing) : undefined;
  }

  /** Its policy gives its device no right to write, so every reading is dropped. */
  get isMuted(): boolean {
    const { device, link } = this;
    return (
      (device ? !device.revocation : link !== undefined) &&
      !mayReport(this.#reader, this.twin.thing.policyId, this.thingId)
    );
  }

  /** For a walk through all things, which cannot ask every policy. The others raise an event when they report. */
  get isMutedBySharedPolicy(): boolean {
    return this.twin.thing.policyId !== this.thingId && this.isMuted;
  }

  status(now: number): DeviceStatus {
    const { device } = this;
    if (device?.revocation) return 'revoked';
    if (device && this.twin.lastSeen === null) return 'never-seen';
    const { link } = this;
    // A legacy device has a link status and no record of ours.
    return device || link ? presence(link, this.twin.lastSeen, now, device?.issuedAt) : 'no-device';
  }

  /** A sensor fault is a null that a device reported. */
  get faults(): readonly string[] {
    if (this.twin.lastSeen === null || !holdsNull(this.twin.thing.features)) return NO_FAULTS;
    const faults: string[] = [];
    this.forEachValue((feature, property, value) => {
      if (value === null) faults.push(`${feature}/${property}`);
    });
    return faults;
  }

  forEachValue(visit: ValueVisitor): void {
    const { features } = this.thing;
    if (!isObject(features)) return;
    for (const [id, feature] of Object.entries(features)) {
      if (isObject(feature) && isObject(feature.properties)) visitLeaves(id, '', feature.properties, visit);
    }
  }
}

function holdsNull(value: Json | undefined): boolean {
  if (!isObject(value)) return value === null;
  for (const key in value) if (holdsNull(value[key])) return true;
  return false;
}

function visitLeaves(feature: string, prefix: string, properties: JsonObject, visit: ValueVisitor): void {
  for (const key in properties) {
    const value = properties[key] ?? null;
    if (isObject(value)) visitLeaves(feature, `${prefix}${key}/`, value, visit);
    else visit(feature, prefix + key, value);
  }
}
