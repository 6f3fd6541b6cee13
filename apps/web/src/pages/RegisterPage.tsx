import type { ReactNode } from 'react';
import { Redirect, useParams } from 'wouter';
import { LegacyForm } from '../features/legacy/LegacyForm.tsx';
import { Import } from '../features/register/Import.tsx';
import { RegisterForm } from '../features/register/RegisterForm.tsx';
import { LabelBoard } from '../features/serial/LabelBoard.tsx';
import { useRole } from '../lib/session.ts';
import { Page } from '../ui/Page.tsx';
import { TabLinks } from '../ui/TabLinks.tsx';

export default function RegisterPage(): ReactNode {
  const { tab } = useParams();
  if (!useRole('operator')) return <Redirect to="/fleet" replace />;
  return (
    <Page title="Register a device" lead="Give it a twin and a key of its own.">
      <TabLinks
        label="Ways to register"
        base="/register"
        current={tab}
        tabs={[
          { slug: '', label: 'One device', content: <RegisterForm /> },
          { slug: 'file', label: 'Many, from a file', content: <Import /> },
          { slug: 'label', label: 'By label', content: <LabelBoard /> },
          { slug: 'legacy', label: 'Legacy device', content: <LegacyForm /> },
        ]}
      />
    </Page>
  );
}
