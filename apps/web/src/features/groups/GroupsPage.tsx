import type { ReactNode } from 'react';
import { useRole } from '../../lib/session.ts';
import { Page } from '../../ui/Page.tsx';
import { CreateGroup, Groups } from './Groups.tsx';

export default function GroupsPage(): ReactNode {
  return (
    <Page
      title="Groups"
      lead="Members read each other straight from the broker, sealed, even while this server is down."
      actions={useRole('operator') && <CreateGroup />}
    >
      <Groups />
    </Page>
  );
}
