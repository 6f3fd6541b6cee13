import type { ReactNode } from 'react';
import { formatFigure, formatNumber } from '../lib/format.ts';
import classes from './Gauge.module.css';

const ARC = 'M 19.3 83.5 A 47 47 0 1 1 100.7 83.5';
const TICKS = 'M 12.4 87.5 A 55 55 0 1 1 107.6 87.5';

interface GaugeProps {
  label: string;
  /** Null is a sensor fault; undefined is no reading yet. */
  value: number | null | undefined;
  unit?: string;
  min: number;
  max: number;
  precision?: number;
  /** The device has gone quiet, so the value may be out of date. */
  stale: boolean;
  /** Only the dial, for a place that names it and says what is amiss. */
  bare?: boolean;
}

function caption({ value, min, max, stale }: GaugeProps): string {
  if (value === null) return 'Sensor fault';
  if (value === undefined) return 'No reading yet';
  if (stale) return 'Last known';
  return value < min || value > max ? 'Out of range' : '';
}

export function Gauge(props: GaugeProps): ReactNode {
  const { label, value, unit, min, max, stale } = props;
  const known = typeof value === 'number';
  const share = known ? Math.min(1, Math.max(0, (value - min) / (max - min))) : 0;
  const figure = known ? formatFigure(value, props.precision) : '—';
  const remark = caption(props);
  const meter = known && {
    role: 'meter',
    'aria-valuenow': value,
    'aria-valuemin': Math.min(min, value),
    'aria-valuemax': Math.max(max, value),
    'aria-valuetext': `${figure} ${unit ?? ''} ${remark}`.trim(),
  };
  return (
    <div className={classes.gauge} data-stale={stale || undefined} data-fault={value === null || undefined}>
      <svg viewBox="0 0 120 104" role="img" aria-label={known ? label : `${label}: ${remark}`} {...meter}>
        <path className={classes.ticks} d={TICKS} pathLength={100} />
        <path className={classes.track} d={ARC} pathLength={100} />
        {known && (
          <path className={classes.fill} d={ARC} pathLength={100} strokeDashoffset={100 - share * 100} />
        )}
        <text className={classes.figure} x={60} y={64} fontSize={Math.min(22, 125 / figure.length)}>
          {figure}
        </text>
        <text x={60} y={78} fontSize={9}>
          {unit}
        </text>
        <text x={22} y={100} fontSize={7.5}>
          {formatNumber(min)}
        </text>
        <text x={98} y={100} fontSize={7.5}>
          {formatNumber(max)}
        </text>
      </svg>
      {!props.bare && (
        <>
          <strong>{label}</strong>
          <small>{remark}</small>
        </>
      )}
    </div>
  );
}
