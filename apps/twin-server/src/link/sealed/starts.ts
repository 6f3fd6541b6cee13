import { type Profile, type Start, silenceLimit } from '@twinseal/envelope';
import { noteIncident } from '../../core/twins/incidents.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Transaction } from '../../storage/contract/collection.ts';

/** A new boot means that the device was off. Call this before the session counts as a sign of life. */
export function noteStart(
  transaction: Transaction,
  thingId: string,
  { sleeps, heartbeat }: Profile,
  { boot, notBefore }: Start,
): void {
  const { ledger, lastSeen } = findThing(transaction, thingId) ?? {};
  if (!ledger || !lastSeen || ledger.some((cursor) => cursor.boot === boot)) return;
  const { now } = transaction;
  // Some sleepers start anew each time that they wake.
  if (sleeps && now - lastSeen <= silenceLimit(heartbeat)) return;
  // A device's clock need not start from zero, and then tells nothing.
  const to = notBefore > lastSeen ? notBefore : now;
  noteIncident(transaction, thingId, { cause: 'power-off', from: Math.min(lastSeen, to), to });
}
