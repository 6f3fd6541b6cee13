import type { ReactNode } from 'react';
import { useParams, useSearch } from 'wouter';
import { Export } from '../features/history/Export.tsx';
import { Retention } from '../features/history/Retention.tsx';
import { Reports } from '../features/reports/Reports.tsx';
import { Page } from '../ui/Page.tsx';
import { TabLinks } from '../ui/TabLinks.tsx';

export default function ReportsPage(): ReactNode {
  const { tab } = useParams();
  return (
    <Page title="Reports" lead="What was measured, what is missing, and for how long it is kept.">
      <TabLinks
        label="Reports"
        base="/reports"
        search={useSearch()}
        current={tab}
        tabs={[
          { slug: '', label: 'Signed reports', content: <Reports /> },
          { slug: 'export', label: 'Export', content: <Export /> },
          { slug: 'retention', label: 'Retention', content: <Retention /> },
        ]}
      />
    </Page>
  );
}
