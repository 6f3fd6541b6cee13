import { ActionIcon, VisuallyHidden } from '@mantine/core';
import { IconPencil, IconTrash } from '@tabler/icons-react';
import { COLUMNS } from '@twinseal/server/api/board-limits';
import type { ShownTile, Tile } from '@twinseal/server/api/boards';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useId, useRef, useState } from 'react';
import { Spinner } from '../../ui/Loaded.tsx';
import classes from './Arranger.module.css';
import { ARROWS, followDrag } from './drag.ts';
import { Frame, titleOf } from './Frame.tsx';
import { hop, move, resize, rowsOf, settle } from './layout.ts';
import { useScreen } from './screen.ts';
import { Cell, Grid } from './Tiles.tsx';
import { TileView } from './TileView.tsx';

interface ArrangerProps {
  tiles: Tile[];
  onChange: (tiles: Tile[]) => void;
  onEdit: (tile: Tile) => void;
}

/** A board's tiles with their live content, to be moved and resized by pointer or by keyboard. */
export function Arranger({ tiles, onChange, onEdit }: ArrangerProps): ReactNode {
  const screen = useScreen();
  const grid = useRef<HTMLDivElement>(null);
  const hint = useId();
  const [said, say] = useState('');
  const [held, setHeld] = useState<{ id: string; translate?: string }>();

  const sentOf = ({ id }: Tile): ShownTile | undefined => screen.board?.tiles.find((sent) => sent.id === id);
  const nameOf = (tile: Tile): string => titleOf(screen, sentOf(tile) ?? { ...tile, thingIds: [] });

  function announce(tile: Tile, layout: Tile[]): void {
    const { x, y, width, height } = layout.find(({ id }) => id === tile.id) ?? tile;
    say(`${nameOf(tile)}: column ${x + 1}, row ${y + 1}, ${width} wide, ${height} high.`);
  }

  function drag(press: PointerEvent<HTMLElement>, tile: Tile, change: typeof move): void {
    if (!grid.current) return;
    const { columnGap, gridAutoRows, gridTemplateColumns } = getComputedStyle(grid.current);
    // On a phone the tiles are stacked, and a finger scrolls.
    if (gridTemplateColumns.split(' ').length < COLUMNS) return;
    const gap = Number.parseFloat(columnGap);
    const [column, row] = [(grid.current.offsetWidth + gap) / COLUMNS, Number.parseFloat(gridAutoRows) + gap];
    let layout = tiles;
    function follow(across: number, down: number): void {
      layout = change(tiles, tile.id, Math.round(across / column), Math.round(down / row));
      const { x, y } = layout.find(({ id }) => id === tile.id) ?? tile;
      const translate = `${across - (x - tile.x) * column}px ${down - (y - tile.y) * row}px`;
      setHeld({ id: tile.id, translate: change === move ? translate : undefined });
      onChange(layout);
    }
    followDrag(press, follow, () => {
      setHeld(undefined);
      announce(tile, layout);
    });
  }

  function press(event: KeyboardEvent, tile: Tile): void {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey) return;
    event.preventDefault();
    const [across, down] = arrow;
    const moved = (): Tile[] =>
      down === 0 ? move(tiles, tile.id, across, 0) : hop(tiles, tile.id, down > 0 ? 1 : -1);
    const layout = event.shiftKey ? resize(tiles, tile.id, across, down) : moved();
    onChange(layout);
    announce(tile, layout);
    const { currentTarget } = event;
    requestAnimationFrame(() => currentTarget.scrollIntoView({ block: 'nearest' }));
  }

  function remove(tile: Tile): void {
    onChange(settle(tiles.filter(({ id }) => id !== tile.id)));
    say(`${nameOf(tile)} is removed.`);
    document.getElementById(hint)?.focus();
  }

  return (
    <>
      <p id={hint} className={classes.hint} tabIndex={-1}>
        Drag a tile to move it, and its corner to resize it. From the keyboard, the arrow keys move it, and
        with Shift they resize it.
      </p>
      <VisuallyHidden role="status">{said}</VisuallyHidden>
      <Grid ref={grid} rows={rowsOf(tiles)}>
        {tiles.map((tile) => {
          const [sent, name, isHeld] = [sentOf(tile), nameOf(tile), held?.id === tile.id];
          return (
            <Cell key={tile.id} box={tile}>
              {isHeld && <div className={classes.place} />}
              <div
                className={classes.tile}
                data-held={isHeld || undefined}
                style={{ translate: isHeld ? held?.translate : undefined }}
              >
                <div inert>
                  {sent ? (
                    <TileView tile={sent} />
                  ) : (
                    <Frame tile={{ ...tile, thingIds: [] }}>{!screen.isRefused && <Spinner />}</Frame>
                  )}
                </div>
                <button
                  type="button"
                  className={classes.handle}
                  aria-label={`Move or resize ${name}`}
                  aria-describedby={hint}
                  onPointerDown={(event) => drag(event, tile, move)}
                  onKeyDown={(event) => press(event, tile)}
                  onDoubleClick={() => onEdit(tile)}
                />
                <ActionIcon.Group className={classes.actions}>
                  <ActionIcon variant="default" aria-label={`Change ${name}`} onClick={() => onEdit(tile)}>
                    <IconPencil size={15} />
                  </ActionIcon>
                  <ActionIcon variant="default" aria-label={`Remove ${name}`} onClick={() => remove(tile)}>
                    <IconTrash size={15} />
                  </ActionIcon>
                </ActionIcon.Group>
                <div
                  className={classes.corner}
                  data-corner
                  onPointerDown={(event) => drag(event, tile, resize)}
                />
              </div>
            </Cell>
          );
        })}
      </Grid>
    </>
  );
}
