import { useComputedColorScheme } from '@mantine/core';
import type { BoardChart, ShownTile } from '@twinseal/server/api/boards';
import { GAP_WORDS } from '@twinseal/server/api/gap-words';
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

const ORIGINS = {
  user: 'values that a user wrote',
  connection: 'values from a connection',
  legacy: 'legacy readings',
  unknown: 'values of unknown origin',
  estimated: 'estimated times',
};

/** Why lines break, and what they hold besides sealed readings. */
function remarksOn(series: BoardChart['series']): string[] {
  const causes = new Set(
    series.flatMap(({ gaps }) => gaps.map(({ cause }) => GAP_WORDS[cause].name.toLowerCase())),
  );
  const marks = new Set(series.flatMap(({ origins }) => origins));
  const held = [...marks].flatMap((mark) => (mark === 'sealed' ? [] : ORIGINS[mark]));
  return [
    causes.size > 0 ? `Gaps: ${[...causes].join(', ')}.` : [],
    held.length > 0 ? `Has ${held.join(', ')}.` : [],
  ].flat();
}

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
  function legendOf({ thingId, shown, isCurrent }: Member, index: number): string {
    if (pointed === undefined) return isCurrent ? textOf(shown) : '—';
    const { gaps = [], typedSteps = [] } = chart?.series.find((each) => each.thingId === thingId) ?? {};
    const value = lines[index]?.[pointed] ?? null;
    const gap = value === null && gaps.find(({ from, to }) => from <= (time ?? 0) && (time ?? 0) <= to);
    if (gap) return GAP_WORDS[gap.cause].name;
    return textOf(shown && { ...shown, value }) + (typedSteps.includes(pointed) ? ', typed' : '');
  }

  const label = `${titleOf(screen, tile)}, ${spanOf(tile.hours).toLowerCase()}`;
  const remarks = remarksOn(chart?.series.filter(({ thingId }) => tile.thingIds.includes(thingId)) ?? []);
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
          {remarks.length > 0 && <li className={classes.remarks}>{remarks.join(' ')}</li>}
        </ul>
      </div>
    </Frame>
  );
}
