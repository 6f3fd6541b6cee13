import { records } from '../../storage/contract/collection.ts';
import type { DrillReport } from './schemas.ts';

export interface DrillRecord {
  readonly id: string;
  readonly thingId: string;
  readonly by: string;
  readonly startedAt: number;
  /** Renewed while a server runs the drill, and null once its device is gone. */
  readonly aliveAt: number | null;
  readonly report?: DrillReport;
  /** Why it gave no report. */
  readonly failure?: string;
}

/** By id. It is written before the device is made, so that no crash can leave a device unknown. */
export const drillRecords = records<DrillRecord>('drills');

/** Under `LATEST`, the id of the newest drill. Two servers that begin one at once conflict on it. */
export const latestDrill = records<string>('latest-drill');
export const LATEST = 'id';
