import type { ReactNode } from 'react';
import { useMe } from '../../lib/session.ts';
import { MapView, type MapViewProps } from '../../ui/map/MapView.tsx';
import { useTrails } from './trails.ts';

interface TrailMapProps extends Omit<MapViewProps, 'backdrop' | 'named' | 'trails'> {
  /** The things whose trails and names are drawn. */
  trailed: string[];
}

export function TrailMap({ trailed, ...view }: TrailMapProps): ReactNode {
  return <MapView {...view} backdrop={useMe().server} named={trailed} trails={useTrails(trailed)} />;
}
