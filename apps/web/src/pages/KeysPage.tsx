import type { ReactNode } from 'react';
import { MasterKey } from '../features/keys/MasterKey.tsx';
import { Rollouts } from '../features/keys/Rollouts.tsx';
import { useRole } from '../lib/session.ts';
import { Page } from '../ui/Page.tsx';

export default function KeysPage(): ReactNode {
  return (
    <Page title="Keys" lead="Every device has a key of its own. Change them here without touching a device.">
      <Rollouts />
      {useRole('admin') && <MasterKey />}
    </Page>
  );
}
