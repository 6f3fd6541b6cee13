import type { ReactNode } from 'react';
import { useRole } from '../../lib/session.ts';
import { Columns, Page } from '../../ui/Page.tsx';
import { MasterKey } from './MasterKey.tsx';
import { Rollouts } from './Rollouts.tsx';

export default function KeysPage(): ReactNode {
  return (
    <Page title="Keys" lead="Every device has a key of its own. Change them here without touching a device.">
      {useRole('admin') ? (
        <Columns aside={<MasterKey />}>
          <Rollouts />
        </Columns>
      ) : (
        <Rollouts />
      )}
    </Page>
  );
}
