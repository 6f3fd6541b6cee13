import { Anchor } from '@mantine/core';
import { IconFilterOff } from '@tabler/icons-react';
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
import { useChosenSite } from '../lib/sites.ts';
import { Empty } from '../ui/Empty.tsx';
import { Loaded } from '../ui/Loaded.tsx';
import { Columns, Page } from '../ui/Page.tsx';
import { Panel, Sheet } from '../ui/Panel.tsx';
import { SiteFilter } from '../ui/SiteSelect.tsx';
import { FirstRun, RegisterButton } from './FirstRun.tsx';

function summaryOf({ counts, total, partial }: Overview): string {
  if (partial) return `Still counting: the figures cover ${count(total, 'device')} so far.`;
  return `${formatNumber(counts.online + counts.asleep)} of ${count(total, 'device')} reporting.`;
}

function Board({ overview }: { overview: Overview }): ReactNode {
  const site = useChosenSite();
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
          <EventList query={{ loud: true, site, limit: 5 }} />
        </Panel>
      </Columns>
      <DemoNote />
    </>
  );
}

export default function OverviewPage(): ReactNode {
  const site = useChosenSite();
  const query = useGet('/api/fleet/overview', { query: { site }, every: 2000 });
  const filled = query.data?.total || query.data?.partial ? query.data : undefined;
  return (
    <Page
      title="Overview"
      lead={filled && summaryOf(filled)}
      actions={
        <>
          <SiteFilter />
          {filled && <RegisterButton />}
        </>
      }
    >
      <BrokerWarning />
      <Loaded query={query}>
        {(overview) =>
          filled ? (
            <Board overview={overview} />
          ) : (
            <Sheet>
              {site ? (
                <Empty icon={IconFilterOff} title="No device that you may see is at this site">
                  Select devices in the fleet, and move them here.
                </Empty>
              ) : (
                <FirstRun />
              )}
            </Sheet>
          )
        }
      </Loaded>
    </Page>
  );
}
