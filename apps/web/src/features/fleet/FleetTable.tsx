import { Checkbox, Skeleton } from '@mantine/core';
import { IconArrowDown, IconArrowUp } from '@tabler/icons-react';
import { useVirtualizer } from '@tanstack/react-virtual';
import type { DevicePage, DeviceQuery } from '@twinseal/server/api/fleet';
import { type ReactNode, useRef, useState } from 'react';
import { useUrlState } from '../../lib/url-state.ts';
import { Cells } from './Cells.tsx';
import classes from './Fleet.module.css';
import { isPicked, NONE, type Picked, toggled } from './picked.ts';
import { useRows } from './rows.ts';

const ROW_HEIGHT = 54;

/** Where the list was left, for the way back from a device's page. */
let place = { query: '', offset: 0 };

function SortHeader({
  field,
  label,
  className,
}: {
  field: string;
  label: string;
  className?: string;
}): ReactNode {
  const [sort, setSort] = useUrlState('sort', 'thingId');
  const order = sort === field ? 'ascending' : sort === `-${field}` ? 'descending' : undefined;
  const Arrow = order === 'ascending' ? IconArrowUp : IconArrowDown;
  return (
    <th className={className} aria-sort={order}>
      <button type="button" onClick={() => setSort(order === 'ascending' ? `-${field}` : field)}>
        {label}
        {order && <Arrow size={13} aria-hidden />}
      </button>
    </th>
  );
}

interface FleetTableProps {
  query: DeviceQuery;
  firstPage: DevicePage;
  picked: Picked;
  /** Absent for users who can do nothing with a selection. */
  onPick?: (picked: Picked) => void;
}

/** Draws, fetches and listens to only the rows that are in view. */
export function FleetTable({ query, firstPage, picked, onPick }: FleetTableProps): ReactNode {
  const [counted, setCounted] = useState(0);
  const total = Math.max(firstPage.total, counted);
  const queryText = JSON.stringify(query);
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
    initialOffset: () => (place.query === queryText ? place.offset : 0),
  });
  const positions = virtualizer.getVirtualIndexes();
  const rows = useRows(query, firstPage, positions, (more) => more > counted && setCounted(more));
  const first = positions[0] ?? 0;

  return (
    <section
      ref={scroller}
      className={classes.scroller}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
      tabIndex={0}
      aria-label="Device list"
      onScroll={({ currentTarget }) => {
        place = { query: queryText, offset: currentTarget.scrollTop };
      }}
    >
      <table className={classes.table} aria-label="Devices" aria-rowcount={total + 1}>
        <thead>
          <tr aria-rowindex={1}>
            {onPick && (
              <th className={classes.pick}>
                <Checkbox
                  size="xs"
                  radius="sm"
                  aria-label="Select all that match"
                  checked={picked.all && picked.ids.length === 0}
                  indeterminate={picked.ids.length > 0}
                  onChange={() => onPick(picked.all || picked.ids.length > 0 ? NONE : { all: true, ids: [] })}
                />
              </th>
            )}
            <SortHeader field="thingId" label="Device" />
            <SortHeader field="status" label="Status" className={classes.status} />
            <th className={classes.values}>Latest</th>
            <SortHeader field="lastSeen" label="Last heard" className={classes.seen} />
            <SortHeader field="keyVersion" label="Key" className={classes.key} />
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: first * ROW_HEIGHT }} />
          {positions.map((position, index) => {
            const row = rows[index];
            return (
              <tr
                key={position}
                aria-rowindex={position + 2}
                style={{ height: ROW_HEIGHT }}
                data-selected={(row && isPicked(picked, row.thingId)) || undefined}
              >
                {onPick && (
                  <td>
                    {row && (
                      <Checkbox
                        size="xs"
                        radius="sm"
                        aria-label={`Select ${row.thingId}`}
                        checked={isPicked(picked, row.thingId)}
                        onChange={() => onPick(toggled(picked, row.thingId))}
                      />
                    )}
                  </td>
                )}
                {row ? (
                  <Cells row={row} />
                ) : (
                  <td>
                    <Skeleton h={12} w="60%" />
                  </td>
                )}
              </tr>
            );
          })}
          <tr style={{ height: (total - first - positions.length) * ROW_HEIGHT }} />
        </tbody>
      </table>
    </section>
  );
}
