import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { AuditLog } from '../features/audit/AuditLog.tsx';
import { Drill } from '../features/drill/Drill.tsx';
import { EventBrowser } from '../features/events/EventBrowser.tsx';
import { useRole } from '../lib/session.ts';
import { Page } from '../ui/Page.tsx';
import { TabLinks } from '../ui/TabLinks.tsx';

export default function SecurityPage(): ReactNode {
  const { tab } = useParams();
  return (
    <Page title="Security" lead="What the server refused, and why.">
      <TabLinks
        label="Security"
        base="/security"
        current={tab}
        tabs={[
          { slug: '', label: 'Events', content: <EventBrowser /> },
          useRole('admin') && { slug: 'audit', label: 'Audit log', content: <AuditLog /> },
          useRole('operator') && { slug: 'drill', label: 'Drill', content: <Drill /> },
        ]}
      />
    </Page>
  );
}
