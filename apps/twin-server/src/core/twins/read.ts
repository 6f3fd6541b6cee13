import { type Fields, parseFields, selectFields } from '../../base/json/fields.ts';
import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import { getAt, type Path } from '../../base/json/pointer.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Actor } from '../entities/actor.ts';
import type { DittoCommand, Outcome } from '../entities/command.ts';
import { checkPreconditions, contentTag, revisionTag } from '../entities/preconditions.ts';
import type { Resource } from '../entities/resource.ts';
import { findPolicy, rightsUnder } from '../policies/enforcer.ts';
import { visiblePolicy } from '../policies/read.ts';
import type { Scope } from '../policies/scope.ts';
import { checkCondition, conditionOf } from './conditions.ts';
import { withHiddenFields } from './document.ts';
import { thingNotFound } from './errors.ts';
import { viewThing } from './guard.ts';
import { answerMetadata, checkMetadataHeaders } from './metadata.ts';
import type { LiveThing, Thing } from './record.ts';
import { isFreeForm, notFound, requireFeature } from './resources.ts';

/** Answers a GET from `record`, under the policy `policyId`: for a past revision that is today's. */
export function readThing(
  reader: Reader,
  command: DittoCommand,
  resource: Resource,
  record: LiveThing,
  policyId: string,
): Outcome {
  const { actor, id, path, headers } = command;
  const fields =
    command.fields === undefined || isFreeForm(resource) ? undefined : parseFields(command.fields);
  const readable = rightsUnder(reader, actor, policyId, id).readThing;
  if (!readable.any && findPolicy(reader, policyId) === undefined) throw thingNotFound(id);
  const condition = conditionOf(headers, readable);
  const scope = readable.at(path);
  if (!scope.any) throw path.length === 0 ? thingNotFound(id) : notFound(resource.code, id, path);
  checkCondition(condition, record);

  const { revision } = record;
  const stored = getAt(record.thing, path);
  if (stored === undefined || (!isObject(stored) && scope.view(stored) === undefined))
    throw missing(resource, record.thing, path);
  const etag = path.length === 0 ? revisionTag(revision) : contentTag(stored, scope, revision);
  // The thing's revision says nothing about its policy.
  if (!fields?.has('_policy') && !checkPreconditions('things', command, etag))
    return { status: 304, etag, revision };

  const value =
    path.length === 0
      ? projectThing(reader, actor, record, readable, fields)
      : projectPart(resource, stored, scope, fields);
  const metadataKeys = headers['get-metadata'];
  if (metadataKeys === undefined) return { status: 200, value, etag, revision };
  checkMetadataHeaders(headers);
  const allowed = readable.here ? readable.child('_metadata').view(record.metadata) : record.metadata;
  const metadata = answerMetadata(metadataKeys, path, record.thing, readable.view(allowed ?? null));
  return { status: 200, value, etag, revision, headers: { 'ditto-metadata': metadata } };
}

/** A whole thing as the actor gets it. With full rights and no selector, that is the stored object itself. */
export function projectThing(
  reader: Reader,
  actor: Actor,
  record: LiveThing,
  readable: Scope,
  fields: Fields | undefined,
): JsonObject {
  if (fields === undefined) return viewThing(readable, record.thing);
  const visible = viewThing(readable, selectFields(withHiddenFields(record), fields));
  const policy = fields.has('_policy') ? visiblePolicy(reader, actor, record.thing.policyId) : undefined;
  return policy === undefined ? visible : { ...visible, _policy: policy };
}

function projectPart({ code }: Resource, stored: Json, scope: Scope, fields: Fields | undefined): Json {
  // Ditto shows a definition that was set to null as an empty string.
  if (code === 'definition') return stored ?? '';
  const selected =
    fields && isObject(stored) ? selectFields(stored, fields, code === 'features' ? [] : null) : stored;
  const visible = scope.view(selected);
  return visible === undefined ? {} : visible;
}

/** Names the outermost part that is missing. */
function missing(resource: Resource, thing: Thing, path: Path): Error {
  requireFeature(thing, path);
  const group = path.slice(0, resource.pattern.length - 1);
  if (!isFreeForm(resource) || getAt(thing, group) !== undefined)
    return notFound(resource.code, thing.thingId, path);
  return notFound(path[0] === 'attributes' ? 'attributes' : `feature.${path[2]}`, thing.thingId, group);
}
