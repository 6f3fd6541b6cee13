import type { ReactNode } from 'react';
import { Fleet } from '../features/fleet/Fleet.tsx';
import { Page } from '../ui/Page.tsx';
import { FirstRun, RegisterButton } from './FirstRun.tsx';

export default function FleetPage(): ReactNode {
  return (
    <Page title="Fleet" actions={<RegisterButton />}>
      <Fleet firstRun={<FirstRun />} />
    </Page>
  );
}
