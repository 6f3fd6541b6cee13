import type { ReactNode } from 'react';
import { FleetMap } from '../features/map/FleetMap.tsx';
import { Page } from '../ui/Page.tsx';

export default function MapPage(): ReactNode {
  return (
    <Page title="Map">
      <FleetMap />
    </Page>
  );
}
