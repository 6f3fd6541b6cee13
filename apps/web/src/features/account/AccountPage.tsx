import type { ReactNode } from 'react';
import { Page } from '../../ui/Page.tsx';
import { Profile } from './Profile.tsx';

export default function AccountPage(): ReactNode {
  return (
    <Page title="Your account">
      <Profile />
    </Page>
  );
}
