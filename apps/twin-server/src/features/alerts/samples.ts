import type { Json } from '../../base/json/json.ts';
import { getAt, type Path, setAt } from '../../base/json/pointer.ts';
import type { DurableKind } from '../../core/changes/kind.ts';
import {
  edited,
  type Thing,
  type ThingChange,
  type ThingNote,
  type ThingRecord,
  things,
  withReading,
} from '../../core/twins/record.ts';

/** One value of one property, at the time of measurement. */
export interface Sample {
  readonly time: number;
  /** Null for a sensor fault, and undefined if the property was removed. */
  readonly value: Json | undefined;
  /** The subject who wrote it, if no device did. */
  readonly user?: string;
}

export interface TwinChange {
  readonly key: string;
  readonly change: ThingChange;
  readonly revision: number | undefined;
}

export const twinChanges: DurableKind<TwinChange, ThingRecord, ThingChange> = {
  collection: things,
  describe: ({ key, change, after }) => ({ key, change, revision: after?.revision }),
  recall: ({ key, change, note }) => ({ key, change, revision: (note as ThingNote | undefined)?.[0] }),
};

const UNTOUCHED: Json = [];

/** Reads one property out of a twin's changes. */
export class Sampler {
  readonly path: Path;
  /** The path within a reading: the feature, then the property. */
  readonly #inReading: Path;
  /** A twin of this one property. What a change makes of it shows what the change does to the property. */
  readonly #blank: Thing;

  constructor(path: Path) {
    this.path = path;
    this.#inReading = path.toSpliced(2, 1).slice(1);
    this.#blank = setAt({ thingId: '', policyId: '' }, path, UNTOUCHED) as Thing;
  }

  /** The value that the change gave to the twin, if it touched the property. */
  current(change: ThingChange): Sample | undefined {
    if (change.op === 'reading') {
      const value = getAt(withReading(this.#blank, change.patch, change.faults), this.path);
      return value === UNTOUCHED ? undefined : { time: change.takenAt, value };
    }
    if (!('cause' in change)) return undefined;
    const value = getAt(change.op === 'create' ? change.thing : edited(this.#blank, change), this.path);
    return value === UNTOUCHED ? undefined : { time: change.at, value, user: change.cause.subject };
  }

  /** The value of a reading that came after a newer one, and left the twin alone. */
  late(change: ThingChange): Sample | undefined {
    // The demo's past is made up, and must not have anyone's rule send mail or act.
    if (!('late' in change) || 'writtenBy' in change) return undefined;
    const value = getAt(change.late, this.#inReading);
    return value === undefined ? undefined : { time: change.takenAt, value };
  }
}
