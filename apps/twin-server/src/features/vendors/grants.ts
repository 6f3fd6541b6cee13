import { ApiError } from '../../base/errors.ts';
import { own } from '../../base/json/json.ts';
import { checkKey, quote } from '../../base/json/keys.ts';
import { parsePointer } from '../../base/json/pointer.ts';
import { clock } from '../../base/time/clock.ts';
import { type Actor, isReadOnly } from '../../core/entities/actor.ts';
import type { DittoCommand } from '../../core/entities/command.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { findPolicy } from '../../core/policies/enforcer.ts';
import type { PolicyEntry } from '../../core/policies/record.ts';
import { Target } from '../../core/policies/resources.ts';
import { formatExpiry } from '../../core/policies/subjects.ts';
import { writePolicy } from '../../core/policies/write.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing, type LiveThing } from '../../core/twins/record.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import type { VendorGrant, VendorRequest } from './schemas.ts';

// A grant is nothing but a policy entry, so the one guard enforces it and Ditto's API shows it.

const FEATURE = 'thing:/features/';

function labelOf(user: string, thingId: string): string {
  return `vendor:${user}:${thingId}`;
}

export function requireVisible(reader: Reader, actor: Actor, thingId: string): LiveThing {
  const record = findThing(reader, thingId);
  if (!new Guard(reader).sees(actor, record)) throw thingNotFound(thingId);
  return record;
}

function entryCommand(
  reader: Reader,
  actor: Actor,
  thingId: string,
  user: string,
): Omit<DittoCommand, 'method'> {
  const { policyId } = requireVisible(reader, actor, thingId).thing;
  return { actor, id: policyId, path: ['entries', labelOf(user, thingId)], headers: {} };
}

export function grantAccess(
  transaction: Transaction,
  actor: Actor,
  thingId: string,
  vendor: Principal,
  { until, write = false, ...wanted }: VendorRequest,
): VendorGrant {
  if (write && isReadOnly(vendor)) {
    throw new ApiError(
      400,
      'vendor:grant.invalid',
      `${quote(vendor.name)} is a viewer, and a viewer never writes.`,
      'An admin can make their account that of a vendor.',
    );
  }
  const features = [...new Set(wanted.features)];
  const effects = { grant: write ? ['READ', 'WRITE'] : ['READ'], revoke: [] };
  const resources: PolicyEntry['resources'] = {};
  for (const feature of features) {
    checkKey(feature);
    for (const type of ['thing', 'message'])
      resources[`${type}:/features/${feature.replaceAll('~', '~0')}`] = effects;
  }
  const subjects = { [vendor.subject]: { type: 'vendor', expiry: formatExpiry(Math.max(until, 0)) } };
  const value: PolicyEntry = { subjects, resources, importable: 'never', things: [thingId] };
  const target = new Target({
    ...entryCommand(transaction, actor, thingId, vendor.name),
    method: 'PUT',
    value,
  });
  const detail = { features, until, write };
  writePolicy(transaction, target, { action: 'vendor.grant', thingId, target: vendor.subject, detail });
  return { user: vendor.name, ...detail };
}

export function withdrawAccess(transaction: Transaction, actor: Actor, thingId: string, user: string): void {
  const target = new Target({ ...entryCommand(transaction, actor, thingId, user), method: 'DELETE' });
  writePolicy(transaction, target, { action: 'vendor.withdraw', thingId, target: `local:${user}` });
}

/** The grants in force whose entries the actor may read. */
export function listGrants(reader: Reader, actor: Actor, thingId: string): VendorGrant[] {
  const record = requireVisible(reader, actor, thingId);
  const readable = new Guard(reader).policyRights(actor, record).scope('READ', 'policy').child('entries');
  return Object.entries(findPolicy(reader, record.thing.policyId)?.entries ?? {}).flatMap(
    ([label, entry]) => {
      const user = label.split(':')[1] ?? '';
      const until = Date.parse(own(entry.subjects, `local:${user}`)?.expiry ?? '');
      if (label !== labelOf(user, thingId) || !(until > clock.now()) || !readable.child(label).all) return [];
      const granted = Object.entries(entry.resources).filter(([key]) => key.startsWith(FEATURE));
      const features = granted.map(([key]) => parsePointer(key.slice(FEATURE.length)).join('/'));
      return [{ user, features, until, write: granted.some(([, { grant }]) => grant.includes('WRITE')) }];
    },
  );
}
