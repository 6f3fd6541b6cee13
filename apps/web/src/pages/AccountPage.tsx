import type { ReactNode } from 'react';
import { Profile } from '../features/account/Profile.tsx';
import { Page } from '../ui/Page.tsx';

export default function AccountPage(): ReactNode {
  return (
    <Page title="Your account">
      <Profile />
    </Page>
  );
}
