import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useRole } from '../../lib/session.ts';
import { useChosenSite } from '../../lib/sites.ts';
import { Page } from '../../ui/Page.tsx';
import { SiteFilter } from '../../ui/SiteSelect.tsx';
import { TabLinks } from '../../ui/TabLinks.tsx';
import { AlertList } from './AlertList.tsx';
import { Channels } from './Channels.tsx';
import { Rules } from './Rules.tsx';
import { Snoozes } from './Snoozes.tsx';

export default function AlertsPage(): ReactNode {
  const { tab } = useParams();
  const isAdmin = useRole('admin');
  const site = useChosenSite();
  const alerts = (
    <>
      <AlertList key={`firing ${site}`} state="firing" />
      <AlertList key={`resolved ${site}`} state="resolved" />
    </>
  );
  return (
    <Page
      title="Alerts"
      lead="Limits, silence and security events, watched for you."
      actions={!tab && <SiteFilter />}
    >
      <TabLinks
        label="Alerts"
        base="/alerts"
        current={tab}
        tabs={[
          { slug: '', label: 'Current', content: alerts },
          { slug: 'rules', label: 'Rules', content: <Rules /> },
          { slug: 'snoozes', label: 'Snoozes', content: <Snoozes /> },
          isAdmin && { slug: 'channels', label: 'Channels', content: <Channels noun="channel" /> },
          isAdmin && { slug: 'webhooks', label: 'Webhooks', content: <Channels noun="webhook" /> },
        ]}
      />
    </Page>
  );
}
