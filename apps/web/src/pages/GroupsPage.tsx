import type { ReactNode } from 'react';
import { CreateGroup, Groups } from '../features/groups/Groups.tsx';
import { useRole } from '../lib/session.ts';
import { Page } from '../ui/Page.tsx';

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
