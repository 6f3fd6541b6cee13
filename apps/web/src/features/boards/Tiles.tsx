import type { CSSProperties, ReactNode, Ref } from 'react';
import { count, formatTime } from '../../lib/format.ts';
import { Note } from '../../ui/Note.tsx';
import { STATUS_LOOKS } from '../../ui/Status.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { type Box, inReadingOrder, rowsOf, settle } from './layout.ts';
import { useScreen } from './screen.ts';
import classes from './Tiles.module.css';
import { TileView } from './TileView.tsx';

/** On a phone, a tile up to this wide shares its row with another. */
const NARROW = 3;

export function Grid({
  rows,
  ref,
  children,
}: {
  rows: number;
  ref?: Ref<HTMLDivElement>;
  children: ReactNode;
}): ReactNode {
  const { isLive, wall } = useScreen();
  return (
    <div className={classes.board} data-wall={wall && ''}>
      <div ref={ref} className={classes.grid} style={{ '--rows': rows } as CSSProperties} data-live={isLive}>
        {children}
      </div>
    </div>
  );
}

export function Cell({ box, children }: { box: Box & { type: string }; children: ReactNode }): ReactNode {
  const { x, y, width, height, type } = box;
  const isNarrow = width <= NARROW && (type === 'value' || type === 'gauge');
  const stacked = isNarrow ? 3 : type === 'plan' ? 4 : height + 1;
  const style = {
    '--x': x,
    '--y': y,
    '--width': width,
    '--height': height,
    '--stacked': stacked,
  } as CSSProperties;
  return (
    <div className={classes.cell} style={style} data-narrow={isNarrow || undefined}>
      {children}
    </div>
  );
}

export function Tiles(): ReactNode {
  const tiles = inReadingOrder(settle(useScreen().board?.tiles ?? []));
  return (
    <Grid rows={rowsOf(tiles)}>
      {tiles.map((tile) => (
        <Cell key={tile.id} box={tile}>
          <TileView tile={tile} />
        </Cell>
      ))}
    </Grid>
  );
}

/** So that made-up values never pass for a real site's. */
export function SimulatedTag(): ReactNode {
  const amount = [...useScreen().devices.values()].filter(({ simulated }) => simulated).length;
  return amount > 0 && <Tag {...STATUS_LOOKS.simulated} label={count(amount, 'simulated device')} />;
}

/** Draws nothing while the board is live. */
export function NotLiveNote(): ReactNode {
  const { failure, checkedAt, isRefused } = useScreen();
  if (!failure || isRefused) return null;
  return (
    <Note tone="bad" title={checkedAt ? 'Not live. These are the last known values.' : failure.message}>
      {checkedAt && `The last update came at ${formatTime(checkedAt)}. `}
      This page connects again by itself.
    </Note>
  );
}
