import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import { type LinkStatus, presence } from '../devices/link-status.ts';
import type { DeviceRecord } from '../devices/record.ts';
import type { Scope } from '../policies/scope.ts';
import { viewThing } from '../twins/guard.ts';
import type { LiveThing } from '../twins/record.ts';
import type { FactCache, Facts } from './fact-cache.ts';
import type { DeviceStatus } from './schemas.ts';

const NO_FAULTS: readonly string[] = [];

type ValueVisitor = (feature: string, property: string, value: Json) => void;

/** A thing as one user may see it now. Each fact is worked out when asked for, since a scan needs few. */
export class VisibleThing {
  readonly twin: LiveThing;
  /** What the user may read of it. */
  readonly scope: Scope;
  readonly #facts: FactCache;
  #known: Facts | undefined;

  constructor(facts: FactCache, twin: LiveThing, scope: Scope) {
    this.twin = twin;
    this.scope = scope;
    this.#facts = facts;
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
    const { device } = this.#entry;
    const isEarlier = device?.revocation?.reason === 'thing-deleted' && device.issuedAt < this.twin.created;
    return isEarlier ? undefined : device;
  }

  get link(): LinkStatus | undefined {
    return this.#entry.link;
  }

  status(now: number): DeviceStatus {
    const { device, link } = this;
    if (device?.revocation) return 'revoked';
    // A legacy device has a link status and no record of ours.
    return device || link ? presence(link, this.twin.lastSeen, now) : 'no-device';
  }

  /** A sensor fault is a null that a device reported. */
  get faults(): readonly string[] {
    if (!this.scope.all) return this.#findFaults();
    const entry = this.#entry;
    if (entry.faultsRevision !== this.twin.revision) {
      entry.faultsRevision = this.twin.revision;
      entry.faults = this.#findFaults();
    }
    return entry.faults;
  }

  /** The id and the attributes' values, in lower case, a line each. */
  get searchText(): string {
    if (!this.scope.all) return this.#composeSearchText();
    const entry = this.#entry;
    const { attributes = null } = this.twin.thing;
    if (entry.searchedAttributes !== attributes) {
      entry.searchedAttributes = attributes;
      entry.searchText = this.#composeSearchText();
    }
    return entry.searchText;
  }

  forEachValue(visit: ValueVisitor): void {
    const { features } = this.thing;
    if (!isObject(features)) return;
    for (const [id, feature] of Object.entries(features)) {
      if (isObject(feature) && isObject(feature.properties)) visitLeaves(id, '', feature.properties, visit);
    }
  }

  get #entry(): Facts {
    this.#known ??= this.#facts.of(this.thingId);
    return this.#known;
  }

  #findFaults(): readonly string[] {
    if (this.twin.lastSeen === null) return NO_FAULTS;
    const faults: string[] = [];
    this.forEachValue((feature, property, value) => {
      if (value === null) faults.push(`${feature}/${property}`);
    });
    return faults.length > 0 ? faults : NO_FAULTS;
  }

  #composeSearchText(): string {
    return [this.thingId, ...textsIn(this.thing.attributes ?? null)].join('\n').toLowerCase();
  }
}

function visitLeaves(feature: string, prefix: string, properties: JsonObject, visit: ValueVisitor): void {
  for (const key in properties) {
    const value = properties[key] ?? null;
    if (isObject(value)) visitLeaves(feature, `${prefix}${key}/`, value, visit);
    else visit(feature, prefix + key, value);
  }
}

function textsIn(value: Json): string[] {
  if (value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [String(value)];
}
