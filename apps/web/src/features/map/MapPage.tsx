import type { ReactNode } from 'react';
import { Page } from '../../ui/Page.tsx';
import { FleetMap } from './FleetMap.tsx';

export default function MapPage(): ReactNode {
  return (
    <Page title="Map">
      <FleetMap />
    </Page>
  );
}
