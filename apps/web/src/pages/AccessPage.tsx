import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { Tokens } from '../features/access/Tokens.tsx';
import { Users } from '../features/access/Users.tsx';
import { Lockouts } from '../features/policy/Lockouts.tsx';
import { PolicyFinder } from '../features/policy/PolicyFinder.tsx';
import { useRole } from '../lib/session.ts';
import { Page } from '../ui/Page.tsx';
import { TabLinks } from '../ui/TabLinks.tsx';

export default function AccessPage(): ReactNode {
  const { tab } = useParams();
  return (
    <Page title="Access" lead="Who can log in, and what each may see and do.">
      <TabLinks
        label="Access"
        base="/access"
        current={tab}
        tabs={[
          useRole('admin') && { slug: '', label: 'Users', content: <Users /> },
          { slug: 'tokens', label: 'Tokens', content: <Tokens /> },
          { slug: 'policies', label: 'Policies', content: <PolicyFinder /> },
          useRole('admin') && { slug: 'lockouts', label: 'Locked out', content: <Lockouts /> },
        ]}
      />
    </Page>
  );
}
