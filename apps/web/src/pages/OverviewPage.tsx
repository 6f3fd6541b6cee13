import { Anchor } from '@mantine/core';
import type { Overview } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { DemoNote } from '../features/demo/Demo.tsx';
import { EventList } from '../features/events/EventList.tsx';
import { Attention } from '../features/overview/Attention.tsx';
import { Figures } from '../features/overview/Figures.tsx';
import { Health } from '../features/overview/Health.tsx';
import { BrokerWarning, Rate } from '../features/overview/Rate.tsx';
import { count, formatNumber } from '../lib/format.ts';
import { useGet } from '../lib/query.ts';
import { Loaded } from '../ui/Loaded.tsx';
import { Columns, Page } from '../ui/Page.tsx';
import { Panel, Sheet } from '../ui/Panel.tsx';
import { FirstRun, RegisterButton } from './FirstRun.tsx';

function summaryOf({ counts, total, partial }: Overview): string {
  if (partial) return `Still counting: the figures cover ${count(total, 'device')} so far.`;
  return `${formatNumber(counts.online + counts.asleep)} of ${count(total, 'device')} reporting.`;
}

function Board({ overview }: { overview: Overview }): ReactNode {
  const aside = (
    <>
      <Health overview={overview} />
      <Rate overview={overview} />
    </>
  );
  return (
    <>
      <Figures overview={overview} />
      <Columns aside={aside}>
        <Attention overview={overview} />
        <Panel
          title="Recent security events"
          actions={
            <Anchor component={Link} href="/security">
              See all events
            </Anchor>
          }
          flush
        >
          <EventList query={{ loud: true, limit: 5 }} />
        </Panel>
      </Columns>
      <DemoNote />
    </>
  );
}

export default function OverviewPage(): ReactNode {
  const query = useGet('/api/fleet/overview', { every: 2000 });
  const filled = query.data?.total || query.data?.partial ? query.data : undefined;
  return (
    <Page title="Overview" lead={filled && summaryOf(filled)} actions={filled && <RegisterButton />}>
      <BrokerWarning />
      <Loaded query={query}>
        {(overview) =>
          filled ? (
            <Board overview={overview} />
          ) : (
            <Sheet>
              <FirstRun />
            </Sheet>
          )
        }
      </Loaded>
    </Page>
  );
}
