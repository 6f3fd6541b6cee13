import { table } from '../../base/cli/output.ts';
import type {
  Comparison,
  Figure,
  LabAlgorithm,
  LabReport,
  LabTarget,
  LongRun,
  Power,
} from './model/schemas.ts';
import { meanOf } from './model/statistics.ts';

function amount(value: number | undefined): string | undefined {
  return value?.toLocaleString(
    'en-GB',
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

/** The mean, and half the width of its 95% confidence interval. */
function figureText(figure: Figure | undefined, scale = 1): string | undefined {
  if (!figure) return undefined;
  const high = figure.interval95?.[1];
  const margin =
    high && ((high - figure.mean) * scale).toLocaleString('en-GB', { maximumSignificantDigits: 2 });
  return `${amount(figure.mean * scale)}${margin ? ` ± ${margin}` : ''}`;
}

function comparisonText(comparison: Comparison | undefined): string | undefined {
  if (!comparison) return undefined;
  const p = comparison.welch?.p;
  return `${amount(comparison.ratio)}×${p === undefined ? '' : p < 0.001 ? ', p < 0.001' : `, p = ${p.toFixed(3)}`}`;
}

function markedName({ name, kind, standard }: LabAlgorithm): string {
  return `${name}${kind === 'cipher' ? ' †' : ''}${standard || kind === 'baseline' ? '' : ' ‡'}`;
}

function targetText(report: LabReport, target: LabTarget, nameOf: (id: string) => string): string[] {
  if (target.skipped) return [`${target.name}: skipped. ${target.skipped}`];
  const all = report.results.filter((result) => result.target === target.id);
  const results = all.filter(({ messages }) => messages.length > 0);
  const rate = target.emulated ? `MB/s at ${target.hertz / 1e6} MHz (est.)` : 'MB/s';
  const energy = report.power ? ['nWh (est.)', 'Battery days (est.)'] : [];
  const bySize = report.sizes.flatMap((size) => {
    const rows = results.flatMap(({ algorithm, messages }) =>
      messages
        .filter((message) => message.size === size)
        .map(({ seal, open, perByte, bytesPerSecond, comparison, ...estimates }) => [
          nameOf(algorithm),
          figureText(seal),
          figureText(open),
          amount(perByte),
          amount(bytesPerSecond && bytesPerSecond / 1e6),
          comparisonText(comparison),
          ...(report.power
            ? [amount(estimates.estimatedNanowattHours), amount(estimates.estimatedBatteryDays)]
            : []),
        ]),
    );
    const headings = [`${size} B`, 'Seal', 'Open', 'Per byte', rate, `Against ${report.against}`, ...energy];
    return rows.length > 0 ? table(headings, rows) : [];
  });
  const memory = results.map(({ algorithm, setUp, flash, staticRam, stack, heap }) => [
    nameOf(algorithm),
    figureText(setUp),
    ...[flash, staticRam, stack, heap].map(amount),
  ]);
  const missing = all.flatMap(({ algorithm, skipped, failed }) =>
    skipped || failed ? `${nameOf(algorithm)}: ${failed ? 'FAILED' : 'skipped'}. ${skipped ?? failed}` : [],
  );
  return [
    `${target.name}, in ${target.unit}, with ${report.associatedSize} B of associated data\n${target.method}`,
    ...bySize,
    memory.length > 0
      ? table(['', 'Key set-up', 'Flash B', 'Static RAM B', 'Stack B', 'Heap B'], memory)
      : '',
    missing.join('\n'),
  ];
}

function sparkline(values: number[]): string {
  const top = Math.max(...values) || 1;
  return values.map((value) => '▁▂▃▄▅▆▇█'[Math.round((7 * value) / top)]).join('');
}

function longRunText(
  { size, seconds, cpuPercent, residentKilobytes, tripsPerSecond }: LongRun,
  name: string,
): string {
  return [
    `${name}: ${amount(seconds.at(-1))} s of round trips at ${size} B, ${amount(meanOf(tripsPerSecond))} a second`,
    `CPU    ${sparkline(cpuPercent)} mean ${amount(meanOf(cpuPercent))}%`,
    `Memory ${sparkline(residentKilobytes)} peak ${amount(Math.max(...residentKilobytes))} kB`,
  ].join('\n');
}

function powerText(power: Power): string {
  return `Estimates assume ${power.volts} V, ${power.milliamps} mA awake and ${power.sleepMicroamps} µA asleep, ${power.batteryMilliampHours} mAh, and a message every ${power.intervalSeconds} s with ${power.awakeMilliseconds} ms of other work.`;
}

export function reportAsText(report: LabReport): string {
  const names = new Map(report.algorithms.map((algorithm) => [algorithm.id, markedName(algorithm)]));
  const nameOf = (id: string): string => names.get(id) ?? id;
  const trips = report.roundTrips.map(({ algorithm, size, nanoseconds, comparison }) => [
    nameOf(algorithm),
    size,
    figureText(nanoseconds, 1e-3),
    comparisonText(comparison),
  ]);
  return [
    ...report.targets.flatMap((target) => targetText(report, target, nameOf)),
    trips.length > 0 &&
      table(['MQTT round trip', 'Bytes', 'Microseconds', `Against ${report.against}`], trips),
    ...report.longRuns.map((run) => longRunText(run, nameOf(run.algorithm))),
    report.power && powerText(report.power),
    "† does not authenticate  ‡ not a standard  ± 95% confidence interval  p: Welch's t-test",
    report.targets.some(({ unit }) => unit === 'instructions') &&
      'Estimates from instructions assume one cycle each, so they are optimistic.',
  ]
    .filter(Boolean)
    .join('\n\n');
}
