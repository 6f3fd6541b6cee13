import { Button } from '@mantine/core';
import { IconFilterOff, IconRefresh } from '@tabler/icons-react';
import type { DeviceQuery } from '@twinseal/server/api/fleet';
import { type ReactNode, useEffect, useState } from 'react';
import { type FleetFilter, useFleetFilter } from '../../lib/fleet-filter.ts';
import { count, formatNumber } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Empty } from '../../ui/Empty.tsx';
import { FleetFilters } from '../../ui/FleetFilters.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Sheet } from '../../ui/Panel.tsx';
import { BulkActions } from './BulkActions.tsx';
import classes from './Fleet.module.css';
import { FleetTable } from './FleetTable.tsx';
import { NONE, type Picked, selectionOf } from './picked.ts';
import { pageQuery, reloadList } from './rows.ts';

function Matches({ filter, firstRun }: { filter: FleetFilter; firstRun: ReactNode }): ReactNode {
  const [sort] = useUrlState('sort');
  const query: DeviceQuery = { ...filter, sort };
  // A new filter drops the selection, so that no action reaches a device that is out of sight.
  const filterKey = JSON.stringify(filter);
  const [selection, setSelection] = useState<{ filterKey: string; picked: Picked }>({
    filterKey,
    picked: NONE,
  });
  if (selection.filterKey !== filterKey) setSelection({ filterKey, picked: NONE });
  const { picked } = selection;
  const setPicked = (next: Picked): void => setSelection({ filterKey, picked: next });
  const mayAct = useRole('operator');
  const firstPage = useGet('/api/fleet/devices', { query: pageQuery(query, 0), keepLast: true });
  const total = firstPage.data?.total ?? 0;
  const current = useGet('/api/fleet/devices', {
    query: { ...filter, limit: 1 },
    every: 5000,
    enabled: firstPage.isSuccess && !firstPage.isPlaceholderData,
  });
  const totalNow = current.data?.total ?? total;
  // "All" is resolved by the server when the action runs, so say how many that is by now.
  const amount = picked.all ? Math.max(0, totalNow - picked.ids.length) : picked.ids.length;
  const anyPicked = picked.all || amount > 0;
  const filtered = Object.values(filter).some(Boolean);

  // An empty list has no rows that could jump, so it fills by itself.
  const hasFilled = total === 0 && totalNow > 0;
  useEffect(() => {
    if (hasFilled) reloadList();
  }, [hasFilled]);

  return (
    <Loaded query={firstPage}>
      {(page) => (
        <>
          <div className={classes.toolbar}>
            <span role="status">
              {page.partial && (picked.all || !anyPicked) && (filtered ? 'At least ' : 'About ')}
              {anyPicked ? `${formatNumber(amount)} selected` : count(total, 'device')}
            </span>
            {totalNow !== total && !page.partial && (
              <Button
                size="xs"
                variant="default"
                leftSection={<IconRefresh size={14} />}
                onClick={reloadList}
              >
                Now {formatNumber(totalNow)}: update the list
              </Button>
            )}
            {anyPicked && <BulkActions select={selectionOf(picked, filter)} amount={amount} />}
          </div>
          {total > 0 && (
            <FleetTable
              key={filterKey + sort}
              query={query}
              firstPage={page}
              picked={picked}
              onPick={mayAct ? setPicked : undefined}
            />
          )}
          {total === 0 && !filtered && firstRun}
          {total === 0 && filtered && (
            <Empty icon={IconFilterOff} title="No device matches">
              Try fewer words, another status or a wider filter.
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

/** `firstRun` shows while there are no devices at all. */
export function Fleet({ firstRun }: { firstRun: ReactNode }): ReactNode {
  const filter = useFleetFilter();
  return (
    <>
      <FleetFilters />
      <Sheet>
        <Matches filter={filter} firstRun={firstRun} />
      </Sheet>
    </>
  );
}
