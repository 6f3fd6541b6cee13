import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { EventBrowser } from '../features/events/EventBrowser.tsx';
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
        tabs={[{ slug: '', label: 'Events', content: <EventBrowser /> }]}
      />
    </Page>
  );
}
