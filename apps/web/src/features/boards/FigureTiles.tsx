import type { ShownTile } from '@twinseal/server/api/boards';
import type { CSSProperties, ReactNode } from 'react';
import { count, formatAs } from '../../lib/format.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Gauge } from '../../ui/Gauge.tsx';
import { Tag } from '../../ui/Tag.tsx';
import classes from './FigureTiles.module.css';
import { Frame, titleOf } from './Frame.tsx';
import { type Figure, figureOf } from './figure.ts';
import { COMBINED } from './kinds.ts';
import { ALARM_LOOKS, type Member, membersOf, useScreen } from './screen.ts';

/** Whose value it is, and how old. */
function Source({
  tile,
  members,
  figure,
}: {
  tile: ShownTile;
  members: Member[];
  figure: Figure<Member>;
}): ReactNode {
  const { isLive } = useScreen();
  const { shown, counted, holder, isCurrent } = figure;
  const { combine = 'mean' } = tile;
  const only = counted.length > 1 ? undefined : (counted[0] ?? members[0]);
  const several = `${typeof shown?.value === 'number' ? `${COMBINED[combine]} of ` : ''}${count(counted.length, 'device')}`;
  const others = members.length - Math.max(1, counted.length);
  const since = isLive && (only?.shown?.stale ?? only?.stale)?.since;
  // What is amiss comes first, since a narrow tile cuts the end off.
  return (
    <p className={classes.source}>
      {shown?.value === null && <b>Sensor fault · </b>}
      {shown?.value === undefined && <b>No reading yet · </b>}
      {counted.length > 0 && !isCurrent && <b>Last known · </b>}
      {counted.length > 0 && !!since && (
        <b>
          <Ago time={since} /> ·{' '}
        </b>
      )}
      {counted.some((member) => member.shown?.typed) && <b>Typed by hand · </b>}
      {others > 0 && <b>{others} left out · </b>}
      {only ? <bdi>{only.name}</bdi> : several}
      {holder && (
        <>
          : <bdi>{holder.name}</bdi>
        </>
      )}
    </p>
  );
}

function FigureTile({
  tile,
  children,
}: {
  tile: ShownTile;
  children: (figure: Figure) => ReactNode;
}): ReactNode {
  const screen = useScreen();
  const members = membersOf(screen, tile);
  const figure = figureOf(members, tile.combine ?? 'mean');
  const alarm = (['critical', 'warning'] as const).find((level) =>
    (figure.holder ? [figure.holder] : members).some(({ shown }) => shown?.alarm === level),
  );
  const look = screen.isLive && alarm ? ALARM_LOOKS[alarm] : undefined;
  return (
    <Frame tile={tile} tone={look?.tone} aside={look && <Tag {...look} />}>
      <div className={classes.figure} data-type={tile.type} data-stale={!figure.isCurrent || undefined}>
        {children(figure)}
        <Source tile={tile} members={members} figure={figure} />
      </div>
    </Frame>
  );
}

function Value({ shown }: Pick<Figure, 'shown'>): ReactNode {
  const unit = typeof shown?.value === 'number' && !shown.words ? shown.unit : undefined;
  const text = shown && shown.value !== null ? formatAs(shown.value, { ...shown, unit: undefined }) : '—';
  const length = { '--length': text.length + (unit?.length ?? 0) / 2 } as CSSProperties;
  return (
    <strong className={classes.value} style={length}>
      {text}
      {unit && <small> {unit}</small>}
    </strong>
  );
}

export function ValueTile({ tile }: { tile: ShownTile }): ReactNode {
  return <FigureTile tile={tile}>{({ shown }) => <Value shown={shown} />}</FigureTile>;
}

/** Without a range, or for what is no number, it shows the plain value. */
export function GaugeTile({ tile }: { tile: ShownTile }): ReactNode {
  const label = titleOf(useScreen(), tile);
  function draw({ shown, isCurrent }: Figure): ReactNode {
    const [min, max, value] = [tile.min ?? shown?.min, tile.max ?? shown?.max, shown?.value];
    if (
      min === undefined ||
      max === undefined ||
      min >= max ||
      typeof value === 'string' ||
      typeof value === 'boolean'
    )
      return <Value shown={shown} />;
    const { unit, precision } = shown ?? {};
    return <Gauge {...{ label, value, unit, min, max, precision }} stale={!isCurrent} bare />;
  }
  return <FigureTile tile={tile}>{draw}</FigureTile>;
}
