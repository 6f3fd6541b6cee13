import { isObject, type Json, type JsonObject, setOwn } from '../../base/json/json.ts';
import type { Path } from '../../base/json/pointer.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Actor } from '../entities/actor.ts';
import { enforcerOf, findPolicy, rightsUnder } from '../policies/enforcer.ts';
import type { Permission } from '../policies/record.ts';
import { Rights } from '../policies/rights.ts';
import type { Scope } from '../policies/scope.ts';
import { thingNotFound, thingNotModifiable } from './errors.ts';
import { findThing, type LiveThing, type ThingRecord } from './record.ts';

/** Shown to anyone who may read some part of a thing. */
export const OPEN_FIELDS: ReadonlySet<string> = new Set([
  'thingId',
  '_namespace',
  '_revision',
  '_created',
  '_modified',
]);

export type RightsOf = (actor: Actor) => Rights;

/**
 * The one policy check. It answers from the policy as it is at the moment of asking, so a stream asks
 * again for each event. A missing or deleted thing, or one whose policy is gone, allows nothing.
 */
export class Guard {
  readonly #reader: Reader;

  /** Pass a transaction to make the answers part of it. */
  constructor(reader: Reader) {
    this.#reader = reader;
  }

  rights(actor: Actor, record: ThingRecord | undefined): Rights {
    const thing = record?.thing;
    return thing ? rightsUnder(this.#reader, actor, thing.policyId, thing.thingId) : Rights.NONE;
  }

  /** `rights` for any actor, to be asked at once: it knows nothing of later changes to the policy. */
  rightsOfAnyone({ thing }: LiveThing): RightsOf {
    const policy = findPolicy(this.#reader, thing.policyId);
    const enforcer = policy && enforcerOf(policy, this.#reader);
    return (actor) => enforcer?.rights(actor, thing.thingId) ?? Rights.NONE;
  }

  /** The actor's rights on the thing's policy, for which entries may be limited otherwise than for the thing. */
  policyRights(actor: Actor, record: ThingRecord | undefined): Rights {
    const thing = record?.thing;
    return thing ? rightsUnder(this.#reader, actor, thing.policyId, thing.policyId) : Rights.NONE;
  }

  /** Whether the permission holds for all of a resource, such as `message:/inbox/messages/led`. */
  can(actor: Actor, record: ThingRecord | undefined, permission: Permission, resource: string): boolean {
    const rights = resource.startsWith('policy:')
      ? this.policyRights(actor, record)
      : this.rights(actor, record);
    return rights.on(permission, resource).all;
  }

  /** Whether the actor may read any part of the thing, and so may know that it exists. */
  sees(actor: Actor, record: ThingRecord | undefined): record is LiveThing {
    return this.rights(actor, record).readThing.any;
  }

  /** What the actor may read of `value`, which lies at `path` in the thing. It is `value` itself if all. */
  view(actor: Actor, record: ThingRecord | undefined, path: Path, value: Json): Json | undefined {
    const scope = this.rights(actor, record).readThing;
    if (scope.all) return value;
    if (path.length > 0 || !isObject(value)) return scope.at(path).view(value);
    return scope.any ? viewThing(scope, value) : undefined;
  }

  /** The thing, if `can` allows. Else it throws 404, or 403 to someone who can see the thing. */
  require(actor: Actor, thingId: string, permission: Permission, resource: string): LiveThing {
    const record = findThing(this.#reader, thingId);
    if (record !== undefined && this.can(actor, record, permission, resource)) return record;
    throw permission !== 'READ' && this.sees(actor, record)
      ? thingNotModifiable(thingId)
      : thingNotFound(thingId);
  }
}

/** The readable part of a whole thing, with or without its hidden fields. */
export function viewThing(scope: Scope, document: JsonObject): JsonObject {
  if (scope.all) return document;
  const visible: JsonObject = {};
  for (const [key, value] of Object.entries(document)) {
    let part = OPEN_FIELDS.has(key) ? value : scope.child(key).view(value);
    // Metadata mirrors the thing, and is hidden where the thing is.
    if (key === '_metadata' && part !== undefined && scope.here) part = scope.view(part);
    if (part !== undefined) setOwn(visible, key, part);
  }
  return visible;
}
