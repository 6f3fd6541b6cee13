import type { UseQueryResult } from '@tanstack/react-query';
import type { LabAlgorithm, LabReport, LabStatus, LabTarget, Power } from '@twinseal/server/api/lab';
import { useEffect } from 'react';
import { useSearchParams } from 'wouter';
import { refresh, useGet } from '../../lib/query.ts';

export const LAB = '/api/fleet/lab';
export const REPORT = `${LAB}/reports/{source}` as const;

export const POWER_PARAMETERS = [
  'volts',
  'milliamps',
  'megahertz',
  'batteryMilliampHours',
  'intervalSeconds',
  'awakeMilliseconds',
  'sleepMicroamps',
] as const;

/** A report, and the part of it that the user looks at. */
export interface View {
  report: LabReport;
  target: LabTarget;
  size: number;
}

export function useLabStatus(): UseQueryResult<LabStatus> {
  const status = useGet(LAB, { every: 1000 });
  const { id, state } = status.data?.run ?? {};
  const finished = state === 'done' && id;
  useEffect(() => {
    if (finished) void refresh(`${LAB}/reports/own`);
  }, [finished]);
  return status;
}

/** Every power parameter, from wherever `textOf` finds it. */
export function numbersOf(textOf: (name: string) => string | null | undefined): Partial<Power> {
  return Object.fromEntries(
    POWER_PARAMETERS.map((name) => [name, textOf(name) ? Number(textOf(name)) : undefined]),
  );
}

/** The server does the statistics and the estimates, for the questions that the address holds. */
export function useQuestions(): Partial<Power> & { against?: string } {
  const [parameters] = useSearchParams();
  return { against: parameters.get('against') ?? undefined, ...numbersOf((name) => parameters.get(name)) };
}

/** Each algorithm that was tried on the target, with what came of it. */
export function resultsOn({ algorithms, results }: LabReport, target: string): Tried[] {
  return algorithms.flatMap((about) => {
    const result = results.find((one) => one.target === target && one.algorithm === about.id);
    return result ? { ...result, about } : [];
  });
}

export type Tried = LabReport['results'][number] & { about: LabAlgorithm };

export function nameOf({ algorithms }: LabReport, id: string | undefined): string {
  return algorithms.find((algorithm) => algorithm.id === id)?.name ?? String(id);
}
