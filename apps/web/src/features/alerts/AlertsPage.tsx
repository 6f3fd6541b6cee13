import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useRole } from '../../lib/session.ts';
import { Page } from '../../ui/Page.tsx';
import { TabLinks } from '../../ui/TabLinks.tsx';
import { AlertList } from './AlertList.tsx';
import { Rules } from './Rules.tsx';
import { Webhooks } from './Webhooks.tsx';

export default function AlertsPage(): ReactNode {
  const { tab } = useParams();
  const alerts = (
    <>
      <AlertList state="firing" />
      <AlertList state="resolved" />
    </>
  );
  return (
    <Page title="Alerts" lead="Limits, silence and security events, watched for you.">
      <TabLinks
        label="Alerts"
        base="/alerts"
        current={tab}
        tabs={[
          { slug: '', label: 'Current', content: alerts },
          { slug: 'rules', label: 'Rules', content: <Rules /> },
          useRole('admin') && { slug: 'webhooks', label: 'Webhooks', content: <Webhooks /> },
        ]}
      />
    </Page>
  );
}
