import type { ShownTile } from '@twinseal/server/api/boards';
import { type ReactNode, useId } from 'react';
import { count, humanize } from '../../lib/format.ts';
import type { Tone } from '../../ui/Tag.tsx';
import classes from './Frame.module.css';
import { COMBINED, KINDS } from './kinds.ts';
import { labelOf, type Screen, useScreen } from './screen.ts';

export function titleOf({ devices }: Screen, tile: ShownTile): string {
  const { title, type, property, command, combine, thingIds } = tile;
  if (title) return title;
  if (command) return humanize(command);
  if (!property || type === 'grid' || type === 'plan') return KINDS[type].label;
  const values = devices.get(thingIds[0] ?? '')?.values;
  const label = labelOf(
    property,
    values?.find((value) => value.property === property),
  );
  return combine === 'min' || combine === 'max' ? `${label}, ${COMBINED[combine].toLowerCase()}` : label;
}

function shortfallOf({ type, partial, missing, thingIds }: ShownTile): string {
  const cut =
    type === 'alerts'
      ? 'More alerts are firing.'
      : `Shows ${count(thingIds.length, 'device')}; there are more.`;
  const hidden = missing && `${count(missing, 'device is', 'devices are')} deleted or hidden.`;
  return [partial && cut, hidden].filter(Boolean).join(' ');
}

interface FrameProps {
  tile: ShownTile;
  /** Beside the title. */
  aside?: ReactNode;
  /** Tints the whole tile. */
  tone?: Tone;
  children: ReactNode;
}

/** The card around a tile's content. It says what the tile leaves out. */
export function Frame({ tile, aside, tone, children }: FrameProps): ReactNode {
  const id = useId();
  const shortfall = shortfallOf(tile);
  return (
    <section className={classes.frame} aria-labelledby={id} data-tone={tone}>
      <header>
        <h2 id={id}>{titleOf(useScreen(), tile)}</h2>
        {aside && <div>{aside}</div>}
      </header>
      <div className={classes.body}>{children}</div>
      {shortfall && <footer>{shortfall}</footer>}
    </section>
  );
}

/** In place of content. */
export function Notice({ children }: { children: ReactNode }): ReactNode {
  return <p className={classes.notice}>{children}</p>;
}
