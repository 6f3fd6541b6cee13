import { ApiError } from '../../base/errors.ts';
import { checkPolicyId, checkThingId } from '../../base/ids/ids.ts';
import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import { checkJson, quote } from '../../base/json/keys.ts';
import { mergePatch, overlay } from '../../base/json/merge.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import { record as audit } from '../audit/audit.ts';
import type { Actor } from '../entities/actor.ts';
import { causeOf, type DittoCommand, type Outcome } from '../entities/command.ts';
import { objectOrNull, stringField } from '../entities/fields.ts';
import { checkSize } from '../entities/limits.ts';
import { checkPreconditions, revisionTag } from '../entities/preconditions.ts';
import { chargeNew } from '../entities/quota.ts';
import { defaultPolicy } from '../policies/defaults.ts';
import { findPolicy, rightsUnder } from '../policies/enforcer.ts';
import { policyNotFound } from '../policies/errors.ts';
import { parsePolicy } from '../policies/parse.ts';
import { visiblePolicy } from '../policies/read.ts';
import type { Policy } from '../policies/record.ts';
import { hasLastingWriter } from '../policies/validate.ts';
import { createPolicy } from '../policies/write.ts';
import { thingNotModifiable } from './errors.ts';
import { Guard } from './guard.ts';
import { checkMetadataHeaders, metadataAfter } from './metadata.ts';
import { type Thing, things } from './record.ts';
import type { Write } from './write.ts';

const POLICY_OF_THING = /^\{\{ *ref:things\/([^/]+)\/policyId *\}\}$/;

/** Creates a thing, and with it its policy unless it names one that exists. Neither is made without the other. */
export function createThing(transaction: Transaction, { command, value, skeleton }: Write): Outcome {
  const { actor, id, headers } = command;
  const body = isObject(command.value) ? command.value : {};
  const given = isObject(value) ? value : {};
  const stated = command.method === 'PATCH' ? mergePatch(undefined, given) : given;
  const content = skeleton === undefined ? stated : overlay(skeleton, stated);
  if (actor.role === 'viewer') throw thingNotModifiable(id);

  const named = typeof content.policyId === 'string' ? content.policyId : undefined;
  const policy = initialPolicy(transaction, command, body, named);
  const policyId = policy?.policyId ?? named ?? id;
  if (policy !== undefined) addPolicy(transaction, command, policy);
  else requireVisible(transaction, actor, policyId);
  const writable = rightsUnder(transaction, actor, policyId, id).writeThing;
  if (!writable.all) throw thingNotModifiable(id);
  checkMetadataHeaders(headers);
  checkPreconditions('things', command, undefined);

  const thing: Thing = { thingId: id, policyId, ...content };
  const written = { op: 'put', path: [], value: { thingId: id, ...content } } as const;
  const metadata =
    inlineMetadata(command, body._metadata) ?? metadataAfter(null, thing, written, headers, writable);
  checkSize('thing', thing, metadata);
  chargeNew(transaction, 'thing', id, [thing, metadata], actor);
  const change = {
    op: 'create',
    thing,
    at: transaction.now,
    cause: causeOf(command),
    ...(metadata && { metadata }),
  } as const;
  const revision = transaction.write(things, id, change)?.revision ?? 1;
  audit(transaction, {
    actor: actor.subject,
    action: 'thing.create',
    thingId: id,
    detail: { policyId, revision },
  });
  return { status: 201, value: thing, etag: revisionTag(revision), revision };
}

/** The policy to create with the thing: inline, copied or the default. Undefined if it names an existing one. */
function initialPolicy(
  reader: Reader,
  command: DittoCommand,
  body: JsonObject,
  named: string | undefined,
): Policy | undefined {
  const { actor, id } = command;
  const inline = objectOrNull('The field _policy', body._policy ?? null);
  const copyFrom = body._copyPolicyFrom ?? null;
  if (inline !== null && copyFrom !== null) {
    throw new ApiError(
      400,
      'things:policy.conflicting',
      'A thing takes either _policy or _copyPolicyFrom, not both.',
    );
  }
  if (copyFrom !== null) {
    const source = requireVisible(
      reader,
      actor,
      sourceOfCopy(reader, actor, stringField('_copyPolicyFrom', copyFrom)),
    );
    return parsePolicy(named ?? id, source, actor);
  }
  if (inline === null) return named === undefined ? defaultPolicy(id, actor.subject) : undefined;
  try {
    const policy = parsePolicy(
      named ?? checkPolicyId(stringField('policyId', inline.policyId ?? id)),
      inline,
      actor,
    );
    if (hasLastingWriter(policy)) return policy;
  } catch (error) {
    if (!(error instanceof ApiError) || !error.code.startsWith('json.')) throw error;
    throw new ApiError(400, 'things:policy.invalid', `The inline policy is not valid. ${error.message}`);
  }
  throw new ApiError(
    400,
    'things:policy.invalid',
    'The inline policy needs a permanent subject with WRITE on policy:/.',
  );
}

function sourceOfCopy(reader: Reader, actor: Actor, text: string): string {
  const thingId = POLICY_OF_THING.exec(text)?.[1];
  if (thingId === undefined) return checkPolicyId(text);
  return new Guard(reader).require(actor, checkThingId(thingId), 'READ', 'thing:/policyId').thing.policyId;
}

function requireVisible(reader: Reader, actor: Actor, policyId: string): JsonObject {
  const policy = visiblePolicy(reader, actor, policyId);
  if (policy === undefined) throw policyNotFound(policyId);
  return policy;
}

function addPolicy(transaction: Transaction, { actor, id, headers }: DittoCommand, policy: Policy): void {
  const refusal = (status: number, cause: string, advice?: string): ApiError =>
    new ApiError(
      status,
      'things:thing.notcreatable',
      `The thing ${quote(id)} cannot be created. ${cause}`,
      advice,
    );
  if (findPolicy(transaction, policy.policyId) !== undefined) {
    const advice = 'Name that policy as the policyId to use it, or delete it first.';
    throw refusal(400, `The policy ${quote(policy.policyId)} exists already.`, advice);
  }
  try {
    createPolicy(transaction, actor, policy, headers);
  } catch (error) {
    const isAboutPolicy = error instanceof ApiError && error.code !== 'quota:exceeded';
    throw isAboutPolicy ? refusal(error.status, error.message, error.description) : error;
  }
}

function inlineMetadata({ method, headers }: DittoCommand, given: Json | undefined): JsonObject | null {
  const metadata = method === 'PATCH' ? null : objectOrNull('The field _metadata', given ?? null);
  if (metadata !== null && headers['put-metadata'] !== undefined) {
    throw new ApiError(
      400,
      'things:metadata.notmodifiable',
      'A thing takes either _metadata or put-metadata, not both.',
    );
  }
  checkJson(metadata, 0, true);
  return metadata;
}
