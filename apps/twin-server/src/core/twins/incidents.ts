import type { Transaction } from '../../storage/contract/collection.ts';
import { type Incident, type LiveThing, things } from './record.ts';

/** Files with the thing why readings may be missing. It also counts as a sign of life. */
export function noteIncident(transaction: Transaction, thingId: string, incident: Incident): void {
  transaction.write(things, thingId, { op: 'seen', at: transaction.now, incident });
}

/** Readings that the device dropped were taken after the last one that arrived, and before `until`. */
export function lossBefore({ modified }: LiveThing, until: number, readings: number): Incident {
  return { cause: 'lost', from: Math.min(modified, until), to: until, readings };
}

export function refusalAt(takenAt: number): Incident {
  return { cause: 'refused', from: takenAt, to: takenAt, readings: 1 };
}
