import { readFile } from 'node:fs/promises';
import { shippedPath } from '../../base/paths.ts';
import type { Comparison, Figure, LabMessage, LabReport, LabTarget, Power } from './model/schemas.ts';
import { welch } from './model/statistics.ts';

export interface Questions {
  /** The algorithm that the others are compared with. */
  against?: string;
  power?: Power;
}

const POWER_DEFAULTS = {
  batteryMilliampHours: 2000,
  intervalSeconds: 60,
  awakeMilliseconds: 0,
  sleepMicroamps: 10,
};

/** The project's own measurements, which ship with it. */
export async function recordedReport(): Promise<LabReport> {
  return JSON.parse(await readFile(shippedPath('lab', 'results.json'), 'utf8'));
}

/** A device that draws the given current while it seals and is otherwise awake, and sleeps between messages. */
export function estimateEnergy(
  seconds: number,
  power: Power,
): Pick<LabMessage, 'estimatedNanowattHours' | 'estimatedBatteryDays'> {
  const { volts, milliamps, batteryMilliampHours, intervalSeconds, awakeMilliseconds, sleepMicroamps } = {
    ...POWER_DEFAULTS,
    ...power,
  };
  const awake = Math.min(1, (seconds + awakeMilliseconds / 1000) / intervalSeconds);
  const averageMilliamps = awake * milliamps + ((1 - awake) * sleepMicroamps) / 1000;
  return {
    estimatedNanowattHours: (volts * milliamps * 1e6 * seconds) / 3600,
    estimatedBatteryDays: batteryMilliampHours / averageMilliamps / 24,
  };
}

function compare(figure: Figure, reference: Figure | undefined): Comparison | undefined {
  if (!reference || reference === figure || reference.mean === 0) return undefined;
  return { ratio: figure.mean / reference.mean, welch: welch(figure, reference) };
}

function derive(message: LabMessage, target: LabTarget, power?: Power): LabMessage {
  const { seal, size } = message;
  const seconds = seal.mean / target.hertz;
  if (seconds === 0) return message;
  return {
    ...message,
    perByte: seal.mean / size,
    bytesPerSecond: size / seconds,
    ...(power && estimateEnergy(seconds, power)),
  };
}

/** Adds what follows from the measurements: rates, comparisons, and estimates of energy. */
export function analyse(report: LabReport, { against = 'ascon-aead128', power }: Questions): LabReport {
  const targets = report.targets.map((target) =>
    target.emulated && power?.megahertz ? { ...target, hertz: power.megahertz * 1e6 } : target,
  );
  const results = targets.flatMap((target) => {
    const own = report.results.filter((result) => result.target === target.id);
    const reference = own.find(({ algorithm }) => algorithm === against)?.messages ?? [];
    return own.map((result) => ({
      ...result,
      messages: result.messages.map((message) => ({
        ...derive(message, target, power),
        comparison: compare(message.seal, reference.find(({ size }) => size === message.size)?.seal),
      })),
    }));
  });
  const roundTrips = report.roundTrips.map((trip) => {
    const reference = report.roundTrips.find(
      ({ algorithm, size }) => algorithm === against && size === trip.size,
    );
    return { ...trip, comparison: compare(trip.nanoseconds, reference?.nanoseconds) };
  });
  return {
    ...report,
    against,
    power: power && { ...POWER_DEFAULTS, ...power },
    targets,
    results,
    roundTrips,
  };
}
