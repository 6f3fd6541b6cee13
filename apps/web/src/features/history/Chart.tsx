import 'uplot/dist/uPlot.min.css';
import { useComputedColorScheme } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import type { Gap } from '@twinseal/server/api/series';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import Plot from 'uplot';
import { formatExact, formatTime } from '../../lib/format.ts';
import { axisWidth, COLORS, lonePoints, timeLabels, valueRange } from '../../ui/plot.ts';
import classes from './Chart.module.css';
import { zoomByDrag } from './drag.ts';
import { formatFigure, isHeld, type Kind, type Series } from './series.ts';
import { shadeGaps } from './shade.ts';

const HEIGHT = 210;

function optionsFor(scheme: 'light' | 'dark', kind: Kind): Plot.Options {
  const held = isHeld(kind);
  const { line, band, grid, text } = COLORS[scheme];
  const axis = {
    stroke: text,
    font: '11px "Instrument Sans"',
    grid: { stroke: grid, width: 1 },
    ticks: { show: false },
  };
  const value: Plot.Series['value'] = ({ scales: { y } }, raw) =>
    raw === null ? '—' : formatFigure(raw, kind, (y?.max ?? 0) - (y?.min ?? 0));
  const ticks: Plot.Axis =
    kind === 'switch'
      ? { splits: [0, 1], values: () => ['Off', 'On'] }
      : { values: (_plot, splits) => splits.map((split) => formatExact(Number(split.toPrecision(12)))) };
  const paths = held ? Plot.paths.stepped?.({ align: 1 }) : Plot.paths.linear?.();
  const edge = {
    width: 0,
    paths,
    points: { show: false },
    value,
    class: held ? classes.unlisted : undefined,
  };
  return {
    width: 300,
    height: HEIGHT,
    ms: 1,
    padding: [8, 32, 0, (_plot, _side, hasAxis) => (hasAxis[3] ? 0 : 44)],
    cursor: { y: false, sync: { key: 'history' }, bind: { mousedown: () => null, dblclick: () => null } },
    scales: { y: { range: kind === 'switch' ? [-0.15, 1.15] : valueRange } },
    legend: { markers: { show: false } },
    axes: [
      { ...axis, size: 26, space: 80, values: timeLabels },
      { ...axis, size: axisWidth, ...ticks },
    ],
    series: [
      { label: 'Time', value: (_plot, time) => (time === null ? '—' : formatTime(time)) },
      { label: 'Max', ...edge },
      {
        label: held ? 'Value' : 'Mean',
        stroke: line,
        paths,
        width: 1.75,
        value,
        points: { show: false, fill: line, filter: lonePoints },
      },
      { label: 'Min', ...edge },
    ],
    bands: [{ series: [1, 3], fill: band }],
  };
}

interface ChartProps {
  label: string;
  series: Series;
  gaps: Gap[] | undefined;
  kind: Kind;
  from: number;
  to: number;
  onZoom: (from: number, to: number) => void;
}

export function Chart({ label, series, gaps, kind, from, to, onZoom }: ChartProps): ReactNode {
  const { ref, width } = useElementSize();
  const [holder, setHolder] = useState<HTMLElement | null>(null);
  const [plot, setPlot] = useState<Plot>();
  const scheme = useComputedColorScheme();
  const zoom = useEffectEvent(onZoom);
  const shade = useEffectEvent((drawn: Plot) => shadeGaps(drawn, gaps ?? [], COLORS[scheme].text));

  useEffect(() => {
    if (!holder) return;
    const made = new Plot(
      { ...optionsFor(scheme, kind), hooks: { drawClear: [(drawn) => shade(drawn)] } },
      [[], [], [], []],
      holder,
    );
    zoomByDrag(made, (start, end) => zoom(start, end));
    setPlot(made);
    return () => made.destroy();
  }, [holder, scheme, kind]);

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
