import type { Transaction } from '../../storage/contract/collection.ts';
import { record as audit } from '../audit/audit.ts';
import type { Actor } from '../entities/actor.ts';
import { Guard } from '../twins/guard.ts';
import { setType } from '../types/record.ts';

/** A type brings desired values, so choosing one takes the right to write the whole thing. */
export function giveType(
  transaction: Transaction,
  actor: Actor,
  thingId: string,
  typeId: string | null,
): void {
  new Guard(transaction).require(actor, thingId, 'WRITE', 'thing:/');
  setType(transaction, thingId, typeId);
  audit(transaction, { actor: actor.subject, action: 'type.give', thingId, target: typeId ?? undefined });
}
