import { readFileSync, statSync } from 'node:fs';
import { constants } from 'node:os';
import { withProgress } from '../../base/cli/progress.ts';
import { SetupError } from '../../base/errors.ts';
import { analyse, recordedReport } from './analysis.ts';
import { reportAsCsv } from './csv.ts';
import { measure } from './measure.ts';
import { ALGORITHMS } from './model/algorithms.ts';
import { DEFAULT_PLAN, LIMITS, type Plan } from './model/plan.ts';
import type { LabReport, Power, PowerLog } from './model/schemas.ts';
import { readPowerLog } from './power-log.ts';
import { reportAsText } from './text.ts';

export interface LabOptions extends Partial<Power>, Partial<Omit<Plan, 'longRunSeconds'>> {
  longRun?: number;
  recorded?: boolean;
  powerCsv?: string;
  encoding?: string;
  against?: string;
  json?: boolean;
  csv?: boolean;
}

function powerLogAt(path: string, encoding: string | undefined): Promise<PowerLog> {
  const file = statSync(path);
  if (!file.isFile() || file.size > LIMITS.powerLogBytes) {
    throw new SetupError(`${path} must be a file of at most ${LIMITS.powerLogBytes / 2 ** 20} MiB.`);
  }
  return readPowerLog(readFileSync(path), encoding);
}

async function powerFrom(options: LabOptions): Promise<Power | undefined> {
  const log =
    options.powerCsv === undefined ? undefined : await powerLogAt(options.powerCsv, options.encoding);
  const { volts = log?.volts, milliamps = log?.milliamps } = options;
  const details = Object.entries(options).filter(([name]) =>
    ['megahertz', 'batteryMilliampHours', 'intervalSeconds', 'awakeMilliseconds', 'sleepMicroamps'].includes(
      name,
    ),
  );
  if (volts && milliamps) return { volts, milliamps, ...Object.fromEntries(details) };
  if (!volts && !milliamps && details.length === 0) return undefined;
  throw new SetupError(`An energy estimate also needs ${volts ? '--milliamps or --power-csv' : '--volts'}.`);
}

function checkAlgorithms({ algorithms, against }: LabOptions): void {
  const known = ALGORITHMS.map(({ id }) => id);
  const unknown = [...(algorithms ?? []), against].find((id) => id !== undefined && !known.includes(id));
  if (unknown !== undefined)
    throw new SetupError(`There is no algorithm "${unknown}". Choose from ${known.join(', ')}.`);
  if (against && algorithms?.includes(against) === false)
    throw new SetupError(`Add ${against} to --algorithms, to compare with it.`);
}

function measureWithProgress({ longRun = 0, ...options }: LabOptions): Promise<LabReport> {
  const plan = {
    ...DEFAULT_PLAN,
    ...(options.board && { targets: [] }),
    ...options,
    longRunSeconds: longRun,
  };
  // Exiting, unlike dying of the signal, removes the build folder.
  for (const signal of ['SIGINT', 'SIGTERM'] as const)
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  // A run that a server started reports to it, and ends with it.
  process.once('disconnect', () => process.exit(1));
  process.channel?.unref();
  return withProgress((show) =>
    measure(plan, (fraction, text) => {
      if (process.connected) process.send?.({ fraction, text });
      else show(`${Math.round(fraction * 100)}%  ${text}`);
    }),
  );
}

export async function runLab(options: LabOptions): Promise<void> {
  checkAlgorithms(options);
  const power = await powerFrom(options);
  const measured = await (options.recorded ? recordedReport() : measureWithProgress(options));
  const report = analyse(measured, { against: options.against, power });
  if (options.csv) process.stdout.write(reportAsCsv(report));
  else console.log(options.json ? JSON.stringify(report) : reportAsText(report));
  const { results } = report;
  if (results.some(({ failed }) => failed) || results.every(({ skipped }) => skipped)) process.exitCode = 1;
}
