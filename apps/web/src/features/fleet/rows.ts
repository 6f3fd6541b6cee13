import { useDebouncedValue, useThrottledCallback } from '@mantine/hooks';
import { useQueries } from '@tanstack/react-query';
import type { DevicePage, DeviceQuery, DeviceRow } from '@twinseal/server/api/fleet';
import { useEffect, useState } from 'react';
import { useLive } from '../../lib/live.ts';
import { jsonQuery, refresh } from '../../lib/query.ts';

const PAGE_SIZE = 40;
const RELIST_MS = 30_000;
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
export function useRows(
  query: DeviceQuery,
  first: DevicePage,
  positions: number[],
  onCount: (total: number) => void,
): (DeviceRow | undefined)[] {
  const pageOf = (position: number): number => Math.floor(position / PAGE_SIZE);
  // Dragging the scroll bar passes hundreds of pages; only the one where it rests is fetched.
  const [resting] = useDebouncedValue([...new Set(positions.map(pageOf))].join(), 60, { leading: true });
  const pages = resting
    ? resting
        .split(',')
        .map(Number)
        .filter((page) => page > 0)
    : [];
  const answers = useQueries({
    queries: pages.map((page) => ({
      ...jsonQuery(LIST, { query: pageQuery({ ...query, asOf: first.asOf }, page) }),
      staleTime: 1000,
      gcTime: 10_000,
    })),
  });
  const loaded = answers.map(({ data }) => data);
  const fetched = positions.map((position) => {
    const page = pageOf(position);
    return (page === 0 ? first : loaded[pages.indexOf(page)])?.items[position % PAGE_SIZE];
  });

  // Once the server has forgotten the first page's order, later pages would repeat some rows and miss others.
  const isMixed = first.asOf !== undefined && loaded.some((page) => page && page.asOf !== first.asOf);
  const relist = useThrottledCallback(reloadList, RELIST_MS);
  useEffect(() => {
    if (isMixed) relist();
  }, [isMixed, relist]);

  // A very large fleet is counted only as far as it is scrolled.
  const counted = first.partial ? Math.max(0, ...loaded.map((page) => page?.total ?? 0)) : 0;
  useEffect(() => {
    onCount(counted);
  }, [counted, onCount]);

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
