import { useComputedColorScheme } from '@mantine/core';
import type { ShownTile } from '@twinseal/server/api/boards';
import { lazy, type ReactNode, useMemo, useState } from 'react';
import { formatTime } from '../../lib/format.ts';
import { Spinner } from '../../ui/Loaded.tsx';
import classes from './ChartTile.module.css';
import { Frame, Notice, titleOf } from './Frame.tsx';
import { spanOf } from './kinds.ts';
import { type Member, membersOf, textOf, useScreen } from './screen.ts';

const LinePlot = lazy(() => import('./LinePlot.tsx'));

// biome-ignore format: one scheme a line
const PALETTE = {
  light: ['#0f7c7c', '#e2683c', '#3f62c4', '#b58900', '#a2479c', '#4f9a3c', '#7a5c44', '#2aa3d4', '#d44a78', '#6a55c9', '#6b7a80', '#1c2423'],
  dark: ['#66c6c0', '#f58d66', '#8fabfa', '#e8c35a', '#dc96d6', '#8fd47c', '#c9a68a', '#62cdf5', '#f58aae', '#b0a0fa', '#a3b3b8', '#f2f5f4'],
};

export function ChartTile({ tile }: { tile: ShownTile }): ReactNode {
  const screen = useScreen();
  const colors = PALETTE[useComputedColorScheme()];
  const [pointed, setPointed] = useState<number>();
  const members = membersOf(screen, tile);
  const sent = screen.charts.get(tile.id);
  const chart = sent?.property === tile.property ? sent : undefined;
  const order = JSON.stringify(members.map(({ thingId }) => thingId));
  const lines = useMemo(() => {
    const { times = [], series = [] } = chart ?? {};
    const meansOf = (id: string) =>
      series.find(({ thingId }) => thingId === id)?.means ?? times.map(() => null);
    return (JSON.parse(order) as string[]).map(meansOf);
  }, [chart, order]);

  const time = pointed === undefined ? undefined : chart?.times[pointed];
  function legendOf({ shown, isCurrent }: Member, index: number): string {
    if (pointed === undefined) return isCurrent ? textOf(shown) : '—';
    return textOf(shown && { ...shown, value: lines[index]?.[pointed] });
  }

  const label = `${titleOf(screen, tile)}, ${spanOf(tile.hours).toLowerCase()}`;
  const isEmpty = lines.every((line) => line.every((value) => typeof value !== 'number'));
  return (
    <Frame tile={tile} aside={time === undefined ? spanOf(tile.hours) : formatTime(time)}>
      <div className={classes.chart}>
        {!chart && <Spinner />}
        {chart && isEmpty && <Notice>Nothing was recorded in this time.</Notice>}
        {chart && !isEmpty && <LinePlot {...{ label, chart, lines, colors }} onPoint={setPointed} />}
        <ul>
          {members.map((member, index) => (
            <li key={member.thingId}>
              <i style={{ background: colors[index] }} />
              <bdi>{member.name}</bdi> <b>{legendOf(member, index)}</b>
            </li>
          ))}
        </ul>
      </div>
    </Frame>
  );
}
