import { useDebouncedValue } from '@mantine/hooks';
import { useQueries } from '@tanstack/react-query';
import type { DeviceQuery, DeviceRow } from '@twinseal/server/api/fleet';
import { useState } from 'react';
import { useLive } from '../../lib/live.ts';
import { jsonQuery, refresh } from '../../lib/query.ts';

const PAGE_SIZE = 40;
const LIST = '/api/fleet/devices';

export function pageQuery(query: DeviceQuery, page: number): DeviceQuery {
  return { ...query, offset: page * PAGE_SIZE, limit: PAGE_SIZE };
}

export function reloadList(): void {
  void refresh(`${LIST}?`);
}

/**
 * The rows at these positions, undefined while they load. Their order is as it was fetched and their
 * contents are live, so a row changes in place and never moves by itself.
 */
export function useRows(query: DeviceQuery, positions: number[]): (DeviceRow | undefined)[] {
  const pageOf = (position: number): number => Math.floor(position / PAGE_SIZE);
  // Dragging the scroll bar passes hundreds of pages; only the one where it rests is fetched.
  const [resting] = useDebouncedValue([...new Set(positions.map(pageOf))].join(), 60, { leading: true });
  const pages = resting ? resting.split(',').map(Number) : [];
  const answers = useQueries({
    queries: pages.map((page) => ({
      ...jsonQuery(LIST, { query: pageQuery(query, page) }),
      staleTime: 1000,
      gcTime: 10_000,
    })),
  });
  const fetched = positions.map(
    (position) => answers[pages.indexOf(pageOf(position))]?.data?.items[position % PAGE_SIZE],
  );

  const [watched] = useDebouncedValue(JSON.stringify(fetched.flatMap((row) => row?.thingId ?? [])), 200);
  const ids: string[] = JSON.parse(watched);
  const [live, setLive] = useState(new Map<string, DeviceRow>());
  useLive(
    { row: ids },
    {
      rows: (rows) =>
        setLive(
          (old) =>
            new Map([
              ...[...old].filter(([id]) => ids.includes(id)),
              ...rows.map((row) => [row.thingId, row] as const),
            ]),
        ),
      gone: reloadList,
    },
  );
  return fetched.map((row) => row && (live.get(row.thingId) ?? row));
}
