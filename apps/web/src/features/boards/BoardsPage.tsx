import { COLUMNS, OVERVIEW_ID } from '@twinseal/server/api/board-limits';
import type { BoardSummary } from '@twinseal/server/api/boards';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useGet } from '../../lib/query.ts';
import { useSites } from '../../lib/sites.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Page } from '../../ui/Page.tsx';
import classes from './BoardsPage.module.css';
import { KINDS } from './kinds.ts';
import { NewBoardButton } from './NewBoardButton.tsx';
import { describeAudience } from './SharingField.tsx';

type Outline = BoardSummary['outline'];

/** The overview's real tiles depend on the site. */
const USUAL_OVERVIEW: Outline = [
  ...[0, 3, 6, 9].map((x) => ({ type: 'gauge' as const, x, y: 0, width: 3, height: 3 })),
  { type: 'grid', x: 0, y: 3, width: 8, height: 3 },
  { type: 'alerts', x: 8, y: 3, width: 4, height: 3 },
  { type: 'chart', x: 0, y: 6, width: 8, height: 4 },
  { type: 'map', x: 8, y: 6, width: 4, height: 4 },
];

function Card({
  href,
  name,
  outline,
  children,
}: {
  href: string;
  name: string;
  outline: Outline;
  children: ReactNode;
}): ReactNode {
  return (
    <li>
      <Link href={href} className={classes.card}>
        <div className={classes.outline} style={{ gridTemplateColumns: `repeat(${COLUMNS}, 1fr)` }}>
          {outline.map(({ type, x, y, width, height }) => {
            const Glyph = KINDS[type].icon;
            return (
              <span
                key={`${x} ${y}`}
                style={{ gridArea: `${y + 1} / ${x + 1} / span ${height} / span ${width}` }}
              >
                <Glyph size={16} stroke={1.7} aria-hidden />
              </span>
            );
          })}
        </div>
        <strong>{name}</strong>
        <small>{children}</small>
      </Link>
    </li>
  );
}

export function BoardsPage(): ReactNode {
  const boards = useGet('/api/fleet/boards');
  const sites = useSites();
  return (
    <Page
      title="Boards"
      lead="Pages of live tiles, for a desk or a wall."
      actions={<NewBoardButton label="Add a board" />}
    >
      <Loaded query={boards}>
        {({ items }) => (
          <ul className={classes.cards}>
            {items.map((board) =>
              board.id === OVERVIEW_ID ? (
                <Card key={board.id} href={`/boards/${board.id}`} name={board.name} outline={USUAL_OVERVIEW}>
                  Made for each site from what its devices report
                </Card>
              ) : (
                <Card key={board.id} href={`/boards/${board.id}`} name={board.name} outline={board.outline}>
                  {describeAudience(board, sites)} · saved by {board.savedBy} <Ago time={board.savedAt} />
                </Card>
              ),
            )}
          </ul>
        )}
      </Loaded>
    </Page>
  );
}
