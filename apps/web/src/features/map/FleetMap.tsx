import { ActionIcon, Button } from '@mantine/core';
import { IconCurrentLocation, IconMapPinOff } from '@tabler/icons-react';
import type { Position, Positions } from '@twinseal/server/api/fleet';
import { type ReactNode, useState } from 'react';
import { type FleetFilter, useFleetFilter } from '../../lib/fleet-filter.ts';
import { count, formatNumber } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FleetFilters } from '../../ui/FleetFilters.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel, Sheet } from '../../ui/Panel.tsx';
import { STATUS_LOOKS } from '../../ui/Status.tsx';
import { Tag } from '../../ui/Tag.tsx';
import classes from './Map.module.css';
import { TrailMap } from './TrailMap.tsx';

const POSITIONS = '/api/fleet/positions';
const MAX_TRAILS = 10;
const MAX_LISTED = 50;

const REFRESH_MS = 3000;

/** Where one thing is now, wherever the map looks. */
function usePosition(thingId: string | undefined): Position | undefined {
  const query = { filter: `eq(thingId,${JSON.stringify(thingId)})` };
  return useGet(POSITIONS, { query, every: REFRESH_MS, enabled: thingId !== undefined }).data?.items[0];
}

function Located({ filter, everywhere }: { filter: FleetFilter; everywhere: Positions }): ReactNode {
  const [fit, setFit] = useState(everywhere.items);
  const [bounds, setBounds] = useState<string>();
  const [picked, setPicked] = useState<string>();
  const inView = useGet(POSITIONS, {
    query: { ...filter, bounds },
    every: REFRESH_MS,
    keepLast: true,
  });
  const pickedAt = usePosition(picked);
  const { items, total, partial } = inView.data ?? everywhere;
  const trailed = items
    .map(({ thingId }) => thingId)
    .filter((thingId) => total <= MAX_TRAILS || thingId === picked);
  const listed = items
    .toSorted((a, b) => Number(b.thingId === picked) - Number(a.thingId === picked))
    .slice(0, MAX_LISTED);
  const sample =
    total > items.length ? `Showing ${formatNumber(items.length)} of them; zoom in for the rest. ` : '';

  function locate(position: Position): void {
    setPicked(position.thingId);
    setFit([position]);
  }

  function showAll(): void {
    setPicked(undefined);
    setFit([...everywhere.items]);
  }

  const elsewhere = total < everywhere.total && (
    <Button size="xs" variant="default" onClick={showAll}>
      Show all {formatNumber(everywhere.total)}
    </Button>
  );
  return (
    <Panel
      actions={elsewhere}
      title={`${partial ? 'At least ' : ''}${count(total, 'device')} in view`}
      hint={sample + (total > MAX_TRAILS ? 'Pick one to see its trail.' : 'Trails cover the last day.')}
      flush
    >
      <div className={classes.layout}>
        <TrailMap
          positions={items}
          trailed={trailed}
          fit={fit}
          follow={pickedAt ? [pickedAt] : everywhere.items}
          onPick={setPicked}
          onMove={setBounds}
        />
        <ul className={classes.list} aria-label="Devices in view">
          {listed.map((position) => (
            <li key={position.thingId}>
              <DeviceLink thingId={position.thingId} name={position.name} />
              <Tag {...STATUS_LOOKS[position.status]} />
              <ActionIcon
                variant={position.thingId === picked ? 'filled' : 'default'}
                aria-label={`Locate ${position.thingId}`}
                onClick={() => locate(position)}
              >
                <IconCurrentLocation size={15} />
              </ActionIcon>
            </li>
          ))}
        </ul>
      </div>
    </Panel>
  );
}

export function FleetMap(): ReactNode {
  const filter = useFleetFilter();
  const everywhere = useGet(POSITIONS, {
    query: filter,
    // A fleet too large to draw whole is asked only for what is in view.
    every: (last) => (last && last.total > last.items.length ? undefined : REFRESH_MS),
  });
  return (
    <>
      <FleetFilters />
      <Loaded query={everywhere}>
        {(positions) =>
          positions.total > 0 ? (
            <Located key={JSON.stringify(filter)} filter={filter} everywhere={positions} />
          ) : (
            <Sheet>
              <Empty icon={IconMapPinOff} title="No positions to show">
                A thing appears here when it has a feature <code>location</code> with a <code>latitude</code>{' '}
                and a <code>longitude</code>, and matches the filters.
              </Empty>
            </Sheet>
          )
        }
      </Loaded>
    </>
  );
}
