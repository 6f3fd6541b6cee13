import { Anchor, Group } from '@mantine/core';
import type { JobDetail } from '@twinseal/server/api/jobs';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { stringifyJson } from '../../lib/exact-json.ts';
import { STATUS_FILTERS } from '../../lib/fleet-filter.ts';
import { count, formatDuration } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Note } from '../../ui/Note.tsx';
import { Columns, Page } from '../../ui/Page.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { JobActions } from './JobActions.tsx';
import { JobBundles } from './JobBundles.tsx';
import { Counts, Items, useItemQuery } from './Outcomes.tsx';
import { jobLook, titleOf } from './words.ts';

const code = (text: string | undefined): ReactNode => text && <code>{text}</code>;
const json = (value: unknown): ReactNode => (value === undefined ? undefined : code(stringifyJson(value)));

function About({ job }: { job: JobDetail }): ReactNode {
  const { action, selection, stages } = job;
  return (
    <Panel title="About">
      <Facts
        facts={{
          Payload: json(action.payload ?? undefined),
          Value: json(action.value),
          'Expires after': action.timeoutMs && formatDuration(action.timeoutMs),
          Site: selection.site,
          Type: selection.type,
          Firmware: selection.firmware,
          Search: selection.q,
          Filter: code(selection.filter),
          Status: selection.status && STATUS_FILTERS[selection.status],
          Stage: stages ? `${stages.current} of ${stages.count}` : undefined,
          'Started by': job.by,
          Started: <Ago time={job.createdAt} />,
          'Cancelled by': job.cancelledBy ?? undefined,
          Ended: job.finishedAt ? <Ago time={job.finishedAt} /> : undefined,
        }}
      />
    </Panel>
  );
}

export default function JobPage(): ReactNode {
  const { jobId = '' } = useParams();
  const query = useGet('/api/fleet/jobs/{jobId}', {
    path: { jobId },
    query: useItemQuery(),
    every: 1000,
    keepLast: true,
  });
  const isOperator = useRole('operator');
  const shown = query.data;
  return (
    <Page
      title={shown ? titleOf(shown) : 'Job'}
      above={
        <Anchor component={Link} href="/jobs">
          Jobs
        </Anchor>
      }
      lead={
        shown && (
          <Group gap="0.25rem 0.75rem" role="status">
            <Tag {...jobLook(shown)} /> {count(shown.total, 'device')}
          </Group>
        )
      }
      actions={shown && <JobActions job={shown} />}
    >
      <Loaded query={query}>
        {(job) => (
          <Columns
            aside={
              <>
                <About job={job} />
                {isOperator && job.total > 0 && job.action.type !== 'revoke' && <JobBundles job={job} />}
              </>
            }
          >
            {job.state === 'halted' && (
              <Note tone="warn" title="A device that was in reach did not rotate in time.">
                No further stage begins until you decide.
              </Note>
            )}
            <Counts job={job} />
            <Items job={job} />
          </Columns>
        )}
      </Loaded>
    </Page>
  );
}
