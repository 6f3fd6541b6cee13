import { checkPolicyId, checkThingId } from '../../base/ids/ids.ts';
import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import { invalidJson, missingField, quote } from '../../base/json/keys.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Actor } from '../entities/actor.ts';
import { objectOrNull, stringField } from '../entities/fields.ts';
import { rightsUnder } from '../policies/enforcer.ts';
import { arrayField, parseResourceKey } from '../policies/parse.ts';
import type { Permission } from '../policies/record.ts';
import { Guard } from './guard.ts';
import { findThing } from './record.ts';

const MAX_CHECKS = 1000;
const PERMISSIONS: readonly Permission[] = ['READ', 'WRITE', 'EXECUTE'];

/** Ditto's `checkPermissions`: for each named check, whether the actor has all that it lists. */
export function checkPermissions(reader: Reader, actor: Actor, body: Json): Record<string, boolean> {
  const checks = Object.entries(objectOrNull('The checks', body) ?? {});
  if (checks.length > MAX_CHECKS) throw invalidJson(`A request holds at most ${MAX_CHECKS} checks.`);
  return Object.fromEntries(
    checks.flatMap(([name, check]) => (isObject(check) ? [[name, holds(reader, actor, check)]] : [])),
  );
}

function holds(reader: Reader, actor: Actor, check: JsonObject): boolean {
  const field = (name: string): Json => {
    const value = check[name] ?? null;
    if (value === null) throw missingField(name);
    return value;
  };
  const resource = parseResourceKey(stringField('resource', field('resource')));
  const entityId = stringField('entityId', field('entityId'));
  const wanted = arrayField('hasPermissions', field('hasPermissions')) ?? [];
  if (!/^(?:thing|policy|message):/.test(resource))
    throw invalidJson(`${quote(resource)} is not a thing, policy or message.`);
  const rights = resource.startsWith('policy:')
    ? rightsUnder(reader, actor, checkPolicyId(entityId), entityId)
    : new Guard(reader).rights(actor, findThing(reader, checkThingId(entityId)));
  return (
    wanted.length > 0 &&
    wanted.every((name) =>
      PERMISSIONS.some(
        (permission) => permission === name && rights.on(permission, resource.replaceAll('~0', '~')).all,
      ),
    )
  );
}
