import { useElementSize } from '@mantine/hooks';
import type { ShownTile } from '@twinseal/server/api/boards';
import { lazy, type ReactNode, useMemo } from 'react';
import type { MapViewProps } from '../../ui/map/MapView.tsx';
import { Frame } from './Frame.tsx';
import classes from './MapTile.module.css';
import { membersOf, useScreen } from './screen.ts';

const MapView = lazy(async () => ({ default: (await import('../../ui/map/MapView.tsx')).MapView }));

/** Names are drawn while each device has this many square pixels of the map. */
const ROOM_FOR_A_NAME = 25_000;

export function MapTile({ tile }: { tile: ShownTile }): ReactNode {
  const screen = useScreen();
  const { ref, width, height } = useElementSize();
  const dots = JSON.stringify(
    membersOf(screen, tile).flatMap(({ thingId, name, position, look, isCurrent }) =>
      position
        ? { thingId, name: isCurrent ? name : `${name} (last known)`, ...position, tone: look.tone }
        : [],
    ),
  );
  const positions: MapViewProps['positions'] = useMemo(() => JSON.parse(dots), [dots]);
  const named =
    positions.length * ROOM_FOR_A_NAME <= width * height ? positions.map(({ thingId }) => thingId) : [];
  // It is fitted to other devices or another size, not to each move.
  const fit = useMemo(() => [...positions], [tile.thingIds.join(), width, height]);
  return (
    <Frame tile={tile}>
      <div ref={ref} className={classes.map}>
        <MapView
          backdrop={screen.board?.backdrop ?? {}}
          {...{ positions, named, fit }}
          follow={positions}
          embedded
        />
      </div>
    </Frame>
  );
}
