import type { Comparison, Figure, LabAlgorithm } from '@twinseal/server/api/lab';
import type { ReactNode } from 'react';
import { formatMeasure } from '../../lib/format.ts';
import { Tag } from '../../ui/Tag.tsx';
import classes from './Lab.module.css';
import type { Tried } from './report.ts';

const SIGNIFICANCE = 0.05;
const twoDigits = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 2 });

export function Name({ algorithm: { name, kind, standard } }: { algorithm: LabAlgorithm }): ReactNode {
  return (
    <span className={classes.name}>
      <b>{name}</b>
      {kind === 'cipher' && <Tag tone="warn" label="Does not authenticate" />}
      {!standard && kind !== 'baseline' && <Tag tone="quiet" label="Not a standard" />}
    </span>
  );
}

interface MeanProps {
  figure: Figure | undefined;
  scale?: number;
}

/** The mean, and half the width of its 95% confidence interval. */
export function Mean({ figure, scale = 1 }: MeanProps): ReactNode {
  if (!figure) return null;
  const { mean, interval95, standardError = 0, samples } = figure;
  const high = interval95?.[1];
  return (
    <span
      title={
        high ? `Standard error ${formatMeasure(standardError * scale)}, of ${samples} samples` : undefined
      }
    >
      {formatMeasure(mean * scale)}
      {high && <small className={classes.quiet}> ± {twoDigits.format((high - mean) * scale)}</small>}
    </span>
  );
}

/** A bar from zero, with the confidence interval as a whisker. */
export function Bar({ figure, scale, most }: MeanProps & { most: number }): ReactNode {
  if (!figure) return null;
  const percent = (value: number): string => `${(100 * Math.max(0, Math.min(most, value))) / most}%`;
  const [low, high] = figure.interval95 ?? [];
  return (
    <span className={classes.bar}>
      <span>
        <Mean figure={figure} scale={scale} />
      </span>
      <span aria-hidden>
        <i style={{ width: percent(figure.mean) }} />
        {low !== undefined && high !== undefined && (
          <u style={{ left: percent(low), width: percent(high - low) }} />
        )}
      </span>
    </span>
  );
}

export function Ratio({ comparison }: { comparison: Comparison | undefined }): ReactNode {
  if (!comparison) return null;
  const { ratio, welch } = comparison;
  const p = welch && (welch.p < 0.001 ? 'p < 0.001' : `p = ${twoDigits.format(welch.p)}`);
  return (
    <span
      title={
        welch &&
        `Welch's t = ${welch.t.toFixed(2)}, ${formatMeasure(welch.degreesOfFreedom)} degrees of freedom`
      }
    >
      <span className={welch && welch.p >= SIGNIFICANCE ? classes.quiet : undefined}>
        {formatMeasure(ratio)}×
      </span>
      {p && <small className={classes.quiet}> {p}</small>}
    </span>
  );
}

/** Why a cell has no figure. */
export function Reason({ result: { skipped, failed } }: { result: Tried }): ReactNode {
  return (
    <small className={classes.reason} data-tone={failed ? 'bad' : 'quiet'}>
      {failed ?? skipped ?? 'This size does not fit.'}
    </small>
  );
}
