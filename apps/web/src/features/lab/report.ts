import type { UseQueryResult } from '@tanstack/react-query';
import type { LabAlgorithm, LabReport, LabStatus, LabTarget } from '@twinseal/server/api/lab';
import { useEffect } from 'react';
import { useSearchParams } from 'wouter';
import { withQuery } from '../../lib/api.ts';
import { refresh, useGet } from '../../lib/query.ts';

export const LAB = '/api/fleet/lab';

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
  const status = useGet<LabStatus>(LAB, { every: 1000 });
  const { id, state } = status.data?.run ?? {};
  const finished = state === 'done' && id;
  useEffect(() => {
    if (finished) void refresh(`${LAB}/reports/own`);
  }, [finished]);
  return status;
}

/** The server does the statistics and the estimates, for the questions that the address holds. */
export function useReportUrl(source: string): (format?: 'csv') => string {
  const [parameters] = useSearchParams();
  const questions = ['against', ...POWER_PARAMETERS].map((name) => [name, parameters.get(name) ?? '']);
  return (format) => withQuery(`${LAB}/reports/${source}`, { ...Object.fromEntries(questions), format });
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
