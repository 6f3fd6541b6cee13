import { ApiError } from '../../base/errors.ts';
import { isObject, type Json } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import { minimisePatch, sameJson } from '../../base/json/merge.ts';
import { formatPointer, getAt, nest } from '../../base/json/pointer.ts';
import { expandPurges, type Purges } from '../../base/json/purge.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import { record as audit } from '../audit/audit.ts';
import type { Actor } from '../entities/actor.ts';
import { causeOf, type DittoCommand, type Outcome } from '../entities/command.ts';
import {
  checkPreconditions,
  contentTag,
  hasPreconditions,
  revisionTag,
  skippedAsEqual,
} from '../entities/preconditions.ts';
import { chargeChange } from '../entities/quota.ts';
import type { Resource } from '../entities/resource.ts';
import { findPolicy } from '../policies/enforcer.ts';
import { policyNotFound } from '../policies/errors.ts';
import type { Scope } from '../policies/scope.ts';
import { siteIdOfPolicy } from '../policies/site-policies.ts';
import { checkDesired } from '../types/ranges.ts';
import { applyPatchConditions, checkCondition, conditionOf } from './conditions.ts';
import { thingNotModifiable } from './errors.ts';
import { Guard } from './guard.ts';
import { checkMetadataHeaders, metadataAfter } from './metadata.ts';
import { type Amendment, edited, type LiveThing, type Thing, things } from './record.ts';
import { notFound, requireFeature } from './resources.ts';
import { checkGrowth, checkWhole, isNoLarger, isTracked, type Size, track } from './size.ts';

/** A command that changes a thing, checked as far as it can be without looking at the thing. */
export interface Write {
  readonly command: DittoCommand;
  readonly resource: Resource;
  /** Null for a delete. */
  readonly value: Json;
  readonly purges: Purges;
  /** What a new thing starts with, where `value` says nothing. */
  readonly skeleton?: Json;
}

/** Decides what a write does to a thing that exists, or throws why it may not. It changes nothing. */
export function planEdit(reader: Reader, write: Write, record: LiveThing): Amendment {
  const { command, resource } = write;
  const { actor, id, method, path, headers } = command;
  const { thing } = record;
  if (findPolicy(reader, thing.policyId) === undefined) throw thingNotModifiable(id);
  const { readThing: readable, writeThing: writable } = new Guard(reader).rights(actor, record);
  const condition = conditionOf(headers, readable);
  if (!writable.at(path).any) throw denied(write);

  const current = getAt(thing, path);
  let { value } = write;
  if (method === 'PATCH') {
    // A pattern counts as a key of its own, or a refusal would tell which hidden keys it matches.
    if (write.purges.size > 0 && !writable.coversPatch(nest(path, value), thing)) throw denied(write);
    value = expandPurges(current, applyPatchConditions(headers, value, record, readable), write.purges);
  }
  // Replacing or removing a value takes the same rights as patching it to null.
  const touched = nest(path, method === 'PATCH' ? value : null);
  if (!writable.coversPatch(touched, thing)) throw denied(write);
  checkMetadataHeaders(headers);
  checkCondition(condition, record);
  if (hasPreconditions(command) && (method !== 'DELETE' || current !== undefined)) {
    checkPreconditions('things', command, tagOf(command, thing, record.revision, readable));
  }

  // Otherwise a writer could test guesses at a value that they may not read.
  const ifEqual =
    headers['if-equal'] && readable.coversPatch(touched, thing) ? headers['if-equal'] : 'update';
  if (method === 'PATCH') {
    if (ifEqual !== 'skip' && ifEqual !== 'skip-minimizing-merge') return { op: 'merge', path, value };
    const changes = current === undefined ? value : minimisePatch(current, value);
    if (changes === undefined) throw skippedAsEqual('things');
    return { op: 'merge', path, value: ifEqual === 'skip' ? value : changes };
  }
  requireFeature(thing, path);
  if (method === 'DELETE') {
    if (current === undefined) throw notFound(resource.code, id, path);
    return { op: 'delete', path };
  }
  if (path.length === 0 && isObject(value)) value = { thingId: id, ...value };
  if (ifEqual === 'skip' && sameJson(current, value)) throw skippedAsEqual('things');
  return { op: 'put', path, value };
}

export function changeThing(transaction: Transaction, write: Write, record: LiveThing): Outcome {
  const { command } = write;
  const { actor, id, method, path, headers } = command;
  const edit = planEdit(transaction, write, record);
  const thing = edited(record.thing, edit);
  const { readThing: readable, writeThing: writable, until } = new Guard(transaction).rights(actor, record);
  const metadata = metadataAfter(record.metadata, record.thing, edit, headers, writable);
  if (thing.policyId !== record.thing.policyId && findPolicy(transaction, thing.policyId) === undefined) {
    throw policyNotFound(thing.policyId);
  }
  checkDesired(transaction, id, record.thing, thing);
  if (thing.policyId !== record.thing.policyId && !mayLeavePolicy(transaction, actor, record))
    throw thingNotModifiable(id);
  let size: Size | undefined;
  if (method === 'DELETE')
    chargeChange(transaction, 'thing', id, path.length === 0 ? null : [thing, metadata]);
  else if (metadata !== record.metadata) size = checkWhole(transaction, thing, metadata);
  else if (isTracked(record.thing) || !isNoLarger(edit, record.thing))
    size = checkGrowth(transaction, record, thing, nest(path, edit.op === 'merge' ? edit.value : null));

  const revision = record.revision + 1;
  // A spread that adds keys would make a new hidden class each time.
  const change = Object.assign({}, edit, { at: transaction.now, cause: causeOf(command) });
  const written = transaction.write(
    things,
    id,
    metadata === record.metadata ? change : { ...change, metadata },
  );
  if (written?.thing && size) track(written.thing, size);
  // Measurements sent over HTTP would drown the log, and their history keeps them.
  const isMeasurement = path[0] === 'features' && path[2] === 'properties' && method !== 'DELETE';
  if (!isMeasurement || until !== undefined) {
    const action = `thing.${edit.op === 'put' ? 'modify' : edit.op}`;
    audit(transaction, {
      actor: actor.subject,
      action,
      thingId: id,
      target: formatPointer(path),
      detail: { revision },
    });
  }

  if (method === 'DELETE') return { status: 204, revision };
  const etag = tagOf(command, thing, revision, readable);
  const isNew = method === 'PUT' && getAt(record.thing, path) === undefined;
  return isNew ? { status: 201, value: write.value, etag, revision } : { status: 204, etag, revision };
}

/** A site's member could otherwise keep a device for good, by pointing it to a policy of their own. */
function mayLeavePolicy(reader: Reader, actor: Actor, record: LiveThing): boolean {
  const imports = Object.keys(findPolicy(reader, record.thing.policyId)?.imports ?? {});
  return !imports.some(siteIdOfPolicy) || new Guard(reader).can(actor, record, 'WRITE', 'policy:/');
}

function tagOf(
  { method, path }: DittoCommand,
  thing: Thing,
  revision: number,
  readable: Scope,
): string | undefined {
  // Ditto tags a patch of these two by the thing's revision, though it tags their other methods by content.
  const byRevision =
    path.length === 0 || (method === 'PATCH' && (path[0] === 'definition' || path[0] === 'policyId'));
  return byRevision ? revisionTag(revision) : contentTag(getAt(thing, path), readable.at(path), revision);
}

function denied({ command: { id, method, path }, resource }: Write): ApiError {
  const isWholeDelete = method === 'DELETE' && path.length === 0;
  return new ApiError(
    403,
    `things:${method === 'PATCH' ? 'thing' : resource.code}.${isWholeDelete ? 'notdeletable' : 'notmodifiable'}`,
    `You may not change ${quote(formatPointer(path))} of the thing ${quote(id)}.`,
    'Its policy must grant you WRITE on all that the request would set, replace or remove.',
  );
}
