import 'uplot/dist/uPlot.min.css';
import { useComputedColorScheme } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import Plot from 'uplot';
import { formatNumber, formatTime } from '../../lib/format.ts';
import classes from './Chart.module.css';
import type { Series } from './series.ts';

const HEIGHT = 210;
const COLORS = {
  light: { line: '#0f6e6e', band: '#0f6e6e26', grid: '#ece9e0', text: '#5f625b' },
  dark: { line: '#66c6c0', band: '#66c6c030', grid: '#213033', text: '#9aaaa8' },
};

function timeLabels(_plot: Plot, times: number[], _axis: number, _space: number, step: number): string[] {
  const clock = {
    hour: '2-digit',
    minute: '2-digit',
    second: step < 60_000 ? '2-digit' : undefined,
  } as const;
  const isMidnight = (time: number): boolean => new Date(time).setHours(0, 0, 0, 0) === time;
  return times.map((time) =>
    new Date(time).toLocaleString(undefined, isMidnight(time) ? { month: 'short', day: 'numeric' } : clock),
  );
}

/** The indexes of points between two gaps, which a line alone would not show. */
function lonePoints({ data }: Plot, index: number): number[] {
  const values = Array.from(data[index] ?? []);
  const isGap = (at: number): boolean => typeof values[at] !== 'number';
  return [...values.keys()].filter((at) => !isGap(at) && isGap(at - 1) && isGap(at + 1));
}

function optionsFor(
  scheme: 'light' | 'dark',
  held: boolean,
  onZoom: (from: number, to: number) => void,
): Plot.Options {
  const { line, band, grid, text } = COLORS[scheme];
  const axis = {
    stroke: text,
    font: '11px "Instrument Sans"',
    grid: { stroke: grid, width: 1 },
    ticks: { show: false },
  };
  const value: Plot.Series['value'] = (_plot, raw) => (raw === null ? '—' : formatNumber(raw));
  const paths = held ? Plot.paths.stepped?.({ align: 1 }) : Plot.paths.linear?.();
  const edge = { width: 0, paths, points: { show: false }, value };
  return {
    width: 300,
    height: HEIGHT,
    ms: 1,
    padding: [8, 16, 0, 0],
    cursor: { y: false, sync: { key: 'history' }, drag: { setScale: false } },
    legend: { markers: { show: false } },
    axes: [
      { ...axis, size: 26, space: 80, values: timeLabels },
      {
        ...axis,
        size: 52,
        values: (_plot, ticks) =>
          ticks.map((tick) => tick.toLocaleString(undefined, { maximumSignificantDigits: 7 })),
      },
    ],
    series: [
      { label: 'Time', value: (_plot, time) => (time === null ? '—' : formatTime(time)) },
      { label: 'Max', ...edge },
      {
        label: 'Mean',
        stroke: line,
        paths,
        width: 1.75,
        value,
        points: { show: false, fill: line, filter: lonePoints },
      },
      { label: 'Min', ...edge },
    ],
    bands: [{ series: [1, 3], fill: band }],
    hooks: {
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          if (width > 4) onZoom(plot.posToVal(left, 'x'), plot.posToVal(left + width, 'x'));
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
        },
      ],
    },
  };
}

interface ChartProps {
  label: string;
  series: Series;
  /** Each value stands until the next, as a switch does. */
  held: boolean;
  from: number;
  to: number;
  onZoom: (from: number, to: number) => void;
}

export function Chart({ label, series, held, from, to, onZoom }: ChartProps): ReactNode {
  const { ref, width } = useElementSize();
  const [holder, setHolder] = useState<HTMLElement | null>(null);
  const [plot, setPlot] = useState<Plot>();
  const scheme = useComputedColorScheme();
  const zoom = useEffectEvent(onZoom);

  useEffect(() => {
    if (!holder) return;
    const made = new Plot(
      optionsFor(scheme, held, (start, end) => zoom(start, end)),
      [[], [], [], []],
      holder,
    );
    setPlot(made);
    return () => made.destroy();
  }, [holder, scheme, held]);

  useEffect(() => {
    if (!plot || width === 0) return;
    plot.setSize({ width, height: HEIGHT });
    plot.setData(series, false);
    plot.setScale('x', { min: from, max: to });
  }, [plot, width, series, from, to]);

  return (
    <div ref={ref}>
      <div ref={setHolder} className={classes.chart} role="img" aria-label={label} />
    </div>
  );
}
