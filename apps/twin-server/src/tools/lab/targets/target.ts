import type { Sizes } from '../emulation/emulator.ts';
import type { Plan, Progress } from '../model/plan.ts';
import type { LabAlgorithm, LabResult, LabTarget, LongRun, RoundTrip } from '../model/schemas.ts';

/** What a target is asked to do. */
export interface Job {
  plan: Plan;
  algorithms: LabAlgorithm[];
  /** A temporary folder to build in. */
  folder: string;
  progress: Progress;
}

export interface Measured {
  target: LabTarget;
  results: LabResult[];
  roundTrips?: RoundTrip[];
  longRuns?: LongRun[];
}

export function skippedResult({ id }: LabAlgorithm, target: string, skipped: string): LabResult {
  return { algorithm: id, target, skipped, messages: [] };
}

export function added(program: Sizes, empty: Sizes): Sizes {
  return { flash: program.flash - empty.flash, staticRam: program.staticRam - empty.staticRam };
}

/** Compiles each file once, however many programs it goes into, and one at a time. */
export function compilingOnce(
  compile: (source: string) => Promise<string>,
): (sources: string[]) => Promise<string[]> {
  const objects = new Map<string, string>();
  return async (sources) => {
    const wanted = new Set<string>();
    for (const source of sources) {
      const object = objects.get(source) ?? (await compile(source));
      objects.set(source, object);
      wanted.add(object);
    }
    return [...wanted];
  };
}
