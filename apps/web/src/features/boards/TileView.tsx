import type { ShownTile } from '@twinseal/server/api/boards';
import { type ComponentType, type ReactNode, Suspense } from 'react';
import { Boundary } from '../../ui/Boundary.tsx';
import { Spinner } from '../../ui/Loaded.tsx';
import { AlertsTile } from './AlertsTile.tsx';
import { ChartTile } from './ChartTile.tsx';
import { ControlTile } from './ControlTile.tsx';
import { GaugeTile, ValueTile } from './FigureTiles.tsx';
import { Frame, Notice } from './Frame.tsx';
import { GridTile } from './GridTile.tsx';
import { MapTile } from './MapTile.tsx';
import { PlanTile } from './PlanTile.tsx';

const VIEWS: Record<ShownTile['type'], ComponentType<{ tile: ShownTile }>> = {
  value: ValueTile,
  gauge: GaugeTile,
  chart: ChartTile,
  grid: GridTile,
  plan: PlanTile,
  map: MapTile,
  alerts: AlertsTile,
  control: ControlTile,
};

export function TileView({ tile }: { tile: ShownTile }): ReactNode {
  const View = VIEWS[tile.type];
  if (tile.notice) {
    return (
      <Frame tile={tile}>
        <Notice>{tile.notice}</Notice>
      </Frame>
    );
  }
  return (
    <Boundary>
      <Suspense
        fallback={
          <Frame tile={tile}>
            <Spinner />
          </Frame>
        }
      >
        <View tile={tile} />
      </Suspense>
    </Boundary>
  );
}
