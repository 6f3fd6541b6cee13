import { Anchor, Group, NativeSelect, Text } from '@mantine/core';
import { IconMail } from '@tabler/icons-react';
import type { Schedule } from '@twinseal/server/api/reports';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { formatTime } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { type PlacedSite, useChosenSite } from '../../lib/sites.ts';
import { Ago } from '../../ui/Ago.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';

const SCHEDULES = '/api/fleet/reports/schedules';
const EVERY = { month: 'Monthly', week: 'Weekly', day: 'Daily' };

const channelsLink = (words: string): ReactNode => (
  <Anchor component={Link} href="/alerts/channels" underline="always" inherit>
    {words}
  </Anchor>
);

function Actions({ id, every, siteName, channelName, problem }: Schedule): ReactNode {
  const [path, name] = [{ id }, `the ${EVERY[every].toLowerCase()} report of ${siteName}`];
  return (
    <Group gap="xs" justify="flex-end" wrap="nowrap">
      {!problem && (
        <FormButton
          {...rowButton('Send', name)}
          onSubmit={() => send('POST', `${SCHEDULES}/{id}/send`, { path })}
          result={({ last }) => (
            <p>
              {last?.outcome}. {channelsLink("The channel's log")} shows how the delivery ends.
            </p>
          )}
        >
          This mails the report of the last whole {every} to {channelName} now.
        </FormButton>
      )}
      <FormButton
        {...rowButton('Delete', name)}
        danger
        onSubmit={() => send('DELETE', `${SCHEDULES}/{id}`, { path })}
      >
        It is no longer mailed. You can still make any report here.
      </FormButton>
    </Group>
  );
}

const COLUMNS: Column<Schedule>[] = [
  { title: 'Site', cell: ({ siteName }) => <bdi>{siteName}</bdi> },
  { title: 'How often', cell: ({ every }) => EVERY[every] },
  { title: 'To', cell: ({ channelName }) => <bdi>{channelName ?? 'A deleted channel'}</bdi> },
  { title: 'As seen by', cell: ({ author }) => author },
  {
    title: 'Next',
    cell: ({ nextAt, problem }) =>
      problem ? (
        <Text c="var(--bad)" inherit>
          None. {problem}
        </Text>
      ) : (
        formatTime(nextAt)
      ),
  },
  {
    title: 'Last',
    cell: ({ last }) =>
      last ? (
        <>
          {last.outcome}, <Ago time={last.at} />
        </>
      ) : (
        'None yet'
      ),
  },
  { title: '', cell: (schedule) => schedule.mayChange && <Actions {...schedule} /> },
];

function add(fields: Fields): Promise<unknown> {
  const every = fields.choice('every', ['month', 'week', 'day']);
  return send('POST', SCHEDULES, {
    body: { siteId: fields.text('siteId'), channelId: fields.text('channelId'), every },
  });
}

export function Schedules({ sites }: { sites: PlacedSite[] }): ReactNode {
  const query = useGet(SCHEDULES, { every: 30_000 });
  const channels = useGet('/api/fleet/channels').data?.items.filter(({ kind }) => kind === 'email') ?? [];
  const [mayAdd, chosen] = [useRole('operator') && channels.length > 0, useChosenSite()];
  const button = (
    <FormButton {...mainButton('Add', 'a schedule')} onSubmit={add}>
      <NativeSelect
        name="siteId"
        label="Site"
        defaultValue={chosen}
        data={sites.map(({ id, path }) => ({ value: id, label: path }))}
      />
      <NativeSelect
        name="every"
        label="How often"
        description="An hour after the period ends at the site. Weeks begin on Monday."
        data={Object.entries(EVERY).map(([value, label]) => ({ value, label }))}
      />
      <NativeSelect
        name="channelId"
        label="Mail channel"
        description="Its recipients get all that you may read at the site."
        data={channels.map(({ id, name }) => ({ value: id, label: name }))}
      />
    </FormButton>
  );
  const empty = (
    <Empty icon={IconMail} title="No schedule that you may see">
      {mayAdd ? (
        'Add one to have a report mailed each day, week or month.'
      ) : (
        <>An operator of the whole fleet can add one, once there is {channelsLink('a mail channel')}.</>
      )}
    </Empty>
  );
  return (
    <Panel title="Mailed reports" actions={mayAdd && button} flush>
      <Loaded query={query}>
        {({ items }) => (
          <DataTable
            label="Mailed reports"
            rows={items}
            rowKey={({ id }) => id}
            columns={COLUMNS}
            empty={empty}
          />
        )}
      </Loaded>
    </Panel>
  );
}
