import { Text } from '@mantine/core';
import { IconFilterOff } from '@tabler/icons-react';
import type { CommandState } from '@twinseal/server/api/commands';
import type { JobDetail } from '@twinseal/server/api/jobs';
import type { ReactNode } from 'react';
import { formatNumber } from '../../lib/format.ts';
import { useUrlChange, useUrlState } from '../../lib/url-state.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Pager } from '../../ui/Pager.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';
import classes from './Jobs.module.css';
import { ProgressBar } from './Progress.tsx';
import { STATES, stateLook, waitingReason } from './words.ts';

const PAGE_SIZE = 50;
const TABS: Partial<Record<JobDetail['action']['type'], string>> = {
  command: 'commands',
  rotate: 'key',
  revoke: 'key',
};

/** Which items the address asks for. */
export function useItemQuery(): { state: CommandState | undefined; offset: number; limit: number } {
  const [state] = useUrlState('state');
  const [from] = useUrlState('from');
  return { state: STATES.find((known) => known === state), offset: Number(from) || 0, limit: PAGE_SIZE };
}

/** The counts, each of which is also a filter. */
export function Counts({ job }: { job: JobDetail }): ReactNode {
  const chosen = useItemQuery().state;
  const change = useUrlChange();
  const filter = (state: CommandState | undefined, label: ReactNode, amount: number): ReactNode => (
    <button
      key={state ?? ''}
      type="button"
      aria-pressed={state === chosen}
      onClick={() => change({ state, from: undefined })}
    >
      {label} <b>{formatNumber(amount)}</b>
    </button>
  );
  return (
    <Panel title="Outcomes">
      <ProgressBar job={job} />
      <div className={classes.filters}>
        {filter(undefined, 'All', job.total)}
        {STATES.filter((state) => job.counts[state] > 0 || state === chosen || state === 'acknowledged').map(
          (state) =>
            filter(
              state,
              <Tag {...stateLook(job, state)} {...(job.counts[state] === 0 && { tone: 'quiet' })} />,
              job.counts[state],
            ),
        )}
      </div>
    </Panel>
  );
}

export function Items({ job }: { job: JobDetail }): ReactNode {
  const { state, offset } = useItemQuery();
  const change = useUrlChange();
  const total = state ? job.counts[state] : job.total;
  const empty = (
    <Empty
      icon={IconFilterOff}
      title={job.total === 0 ? 'The selection held no device' : 'No device has this outcome'}
    >
      {job.total === 0 ? 'Nothing was done.' : 'Choose another outcome above.'}
    </Empty>
  );
  return (
    <Panel title="Devices" flush>
      <DataTable
        label="Devices of the job"
        rows={job.items}
        rowKey={({ thingId }) => thingId}
        empty={total === 0 && empty}
        columns={[
          {
            title: 'Device',
            cell: (item) => (
              <DeviceLink thingId={item.thingId} name={item.name} tab={TABS[job.action.type]} />
            ),
          },
          { title: 'Outcome', tight: true, cell: (item) => <Tag {...stateLook(job, item.state)} /> },
          {
            title: 'Reason',
            cell: (item) => (
              <Text span size="sm">
                {item.reason ?? waitingReason(item.state)} {item.reply && <code>{item.reply}</code>}
              </Text>
            ),
          },
        ]}
      />
      <Pager
        offset={offset}
        size={PAGE_SIZE}
        total={total}
        onChange={(from) => change({ from: from || undefined })}
      />
    </Panel>
  );
}
