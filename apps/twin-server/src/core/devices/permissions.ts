import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Principal } from '../identity/principal.ts';
import { Guard } from '../twins/guard.ts';
import type { DeviceRecord } from './record.ts';

/** Rotating and revoking need WRITE on the whole thing. */
export function requireKeyManager(reader: Reader, principal: Principal, thingId: string): void {
  new Guard(reader).require(principal, thingId, 'WRITE', 'thing:/');
}

/**
 * A bundle lets its holder speak as the device, so it needs more than that. The list is kept in the
 * vault and not in the policy, which operators may edit and a restore rolls back.
 */
export function isKeyHolder(principal: Principal, record: DeviceRecord): boolean {
  return record.keyHolders.some((subject) => principal.subjects.includes(subject));
}

export function requireKeyHolder(principal: Principal, record: DeviceRecord): void {
  if (isKeyHolder(principal, record)) return;
  throw new ApiError(
    403,
    'devices:bundle.forbidden',
    `You are not a key holder of ${quote(record.thingId)}.`,
    `Ask an admin or a key holder to add ${principal.subject} to its keyHolders.`,
  );
}
