import { useElementSize } from '@mantine/hooks';
import type { ShownTile } from '@twinseal/server/api/boards';
import type { CSSProperties, ReactNode } from 'react';
import { type Look, Tag } from '../../ui/Tag.tsx';
import { Badge } from './Badge.tsx';
import { Frame } from './Frame.tsx';
import classes from './GridTile.module.css';
import { type Member, membersOf, useScreen } from './screen.ts';

const CELL_SHAPE = 2;
const URGENCY = ['bad', 'warn', 'quiet', 'calm', 'good'];

/** The number of columns that gives the largest cells, so that a wall screen shows all without scrolling. */
function columnsFor(cells: number, width: number, height: number): number {
  const sizeWith = (columns: number): number =>
    Math.min(width / columns / CELL_SHAPE, height / Math.ceil(cells / columns));
  let best = 1;
  for (let columns = 2; columns <= cells; columns++) if (sizeWith(columns) > sizeWith(best)) best = columns;
  return Math.ceil(cells / Math.ceil(cells / best)) || 1;
}

function tally(members: Member[]): Look[] {
  const counts = new Map<Look, number>();
  for (const { look } of members) counts.set(look, (counts.get(look) ?? 0) + 1);
  return [...counts]
    .sort(([a], [b]) => URGENCY.indexOf(a.tone) - URGENCY.indexOf(b.tone))
    .map(([look, amount]) => ({
      ...look,
      label: `${amount} ${look.label.replace(/^.(?=[a-z])/, (first) => first.toLowerCase())}`,
    }));
}

export function GridTile({ tile }: { tile: ShownTile }): ReactNode {
  const members = membersOf(useScreen(), tile);
  const { ref, width, height } = useElementSize();
  const style = { '--columns': columnsFor(members.length, width, height) } as CSSProperties;
  return (
    <Frame tile={tile} aside={tally(members).map((look) => <Tag key={look.label} {...look} />)}>
      <ul ref={ref} className={classes.grid} style={style} data-dense={members.length > 60 || undefined}>
        {members.map((member) => (
          <li key={member.thingId}>
            <Badge member={member} className={classes.cell} />
          </li>
        ))}
      </ul>
    </Frame>
  );
}
