import { Anchor, Button, Stack, Text } from '@mantine/core';
import { IconListCheck } from '@tabler/icons-react';
import type { Job } from '@twinseal/server/api/jobs';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { jobHref } from '../../lib/jobs.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { useChosenSite } from '../../lib/sites.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Ago } from '../../ui/Ago.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Page } from '../../ui/Page.tsx';
import { Pager } from '../../ui/Pager.tsx';
import { Sheet } from '../../ui/Panel.tsx';
import { SiteFilter } from '../../ui/SiteSelect.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { countsOf, ProgressBar } from './Progress.tsx';
import { jobLook, titleOf } from './words.ts';

const PAGE_SIZE = 25;

const COLUMNS: Column<Job>[] = [
  {
    title: 'Job',
    cell: (job) => (
      <Anchor component={Link} href={jobHref(job.id)} fw={560}>
        {titleOf(job)}
      </Anchor>
    ),
  },
  { title: 'State', cell: (job) => <Tag {...jobLook(job)} /> },
  {
    title: 'Devices',
    cell: (job) => (
      <Stack gap={4}>
        <ProgressBar job={job} />
        <Text size="xs">{countsOf(job)}</Text>
      </Stack>
    ),
  },
  { title: 'By', cell: ({ by }) => by },
  { title: 'Started', cell: ({ createdAt }) => <Ago time={createdAt} /> },
];

export default function JobsPage(): ReactNode {
  const [from, setFrom] = useUrlState('from', '0');
  const site = useChosenSite();
  const offset = Number(from) || 0;
  const list = useGet('/api/fleet/jobs', {
    query: { site, offset, limit: PAGE_SIZE },
    every: 2000,
    keepLast: true,
  });
  const isAdmin = useRole('admin');
  const empty = (
    <Empty
      icon={IconListCheck}
      title={
        site
          ? 'No job that you may see concerns this site'
          : isAdmin
            ? 'No jobs yet'
            : 'You have started no job'
      }
      actions={
        <Button component={Link} href="/fleet" variant="default">
          Open the fleet
        </Button>
      }
    >
      Select devices in the fleet to command, set, rotate or revoke them together. Imports are listed here
      too.
    </Empty>
  );
  return (
    <Page
      title="Jobs"
      actions={<SiteFilter />}
      lead={`What ${isAdmin ? 'was' : 'you'} asked of many devices at once, and how it ended.`}
    >
      <Sheet>
        <Loaded query={list}>
          {({ items, total }) => (
            <>
              <DataTable
                label="Jobs"
                rows={items}
                rowKey={({ id }) => id}
                columns={COLUMNS}
                empty={total === 0 && empty}
              />
              <Pager
                offset={offset}
                size={PAGE_SIZE}
                total={total}
                onChange={(next) => setFrom(String(next))}
              />
            </>
          )}
        </Loaded>
      </Sheet>
    </Page>
  );
}
