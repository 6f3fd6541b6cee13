import 'uplot/dist/uPlot.min.css';
import { useComputedColorScheme } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import type { BoardChart } from '@twinseal/server/api/boards';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import Plot from 'uplot';
import { formatExact } from '../../lib/format.ts';
import { axisWidth, COLORS, lonePoints, timeLabels, valueRange } from '../../ui/plot.ts';

interface LinePlotProps {
  label: string;
  chart: BoardChart;
  /** Null breaks a line. */
  lines: (number | null)[][];
  colors: string[];
  /** With the step under the pointer. */
  onPoint: (index: number | undefined) => void;
}

function optionsFor(scheme: 'light' | 'dark', colors: string[]): Omit<Plot.Options, 'width' | 'height'> {
  // A wall screen sets the root's font size to fill the screen.
  const scale = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const { grid, text } = COLORS[scheme];
  const font = `${Math.round(11 * scale)}px "Instrument Sans"`;
  const axis = { stroke: text, font, grid: { stroke: grid, width: 1 }, ticks: { show: false } };
  return {
    ms: 1,
    padding: [6 * scale, 20 * scale, 0, 0],
    cursor: { y: false, drag: { x: false }, bind: { dblclick: () => null } },
    legend: { show: false },
    scales: { y: { range: valueRange } },
    axes: [
      { ...axis, size: 24 * scale, space: 75 * scale, values: timeLabels },
      {
        ...axis,
        space: 28 * scale,
        size: (plot, labels) => axisWidth(plot, labels) * scale,
        values: (_plot, splits) => splits.map((split) => formatExact(Number(split.toPrecision(12)))),
      },
    ],
    series: [
      {},
      ...colors.map((stroke) => ({
        stroke,
        width: 1.6 * scale,
        points: { show: false, fill: stroke, filter: lonePoints },
      })),
    ],
  };
}

/** Several lines over time. It fills the space that it is given. */
export default function LinePlot({ label, chart, lines, colors, onPoint }: LinePlotProps): ReactNode {
  const { ref, width, height } = useElementSize();
  const [holder, setHolder] = useState<HTMLElement | null>(null);
  const scheme = useComputedColorScheme();
  const point = useEffectEvent(onPoint);

  useEffect(() => {
    if (!holder || width === 0) return;
    const hooks = { setCursor: [({ cursor }: Plot) => point(cursor.idx ?? undefined)] };
    const options = { ...optionsFor(scheme, colors.slice(0, lines.length)), width, height, hooks };
    const plot = new Plot(options, [chart.times, ...lines], holder);
    plot.setScale('x', { min: chart.from, max: chart.to });
    return () => {
      plot.destroy();
      point(undefined);
    };
  }, [holder, scheme, colors, width, height, chart, lines]);

  return (
    <div ref={ref} style={{ overflow: 'hidden' }}>
      <div ref={setHolder} role="img" aria-label={label} />
    </div>
  );
}
