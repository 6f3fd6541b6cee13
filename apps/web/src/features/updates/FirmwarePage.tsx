import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { Page } from '../../ui/Page.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { ReleaseKeys, Releases } from './Releases.tsx';
import { ROLLOUT_LOOKS, RolloutProgress } from './States.tsx';

function Rollouts(): ReactNode {
  const { data } = useGet('/api/fleet/firmware/rollouts', { every: 5000 });
  const isAdmin = useRole('admin');
  if (!data?.items.length) return null;
  return (
    <Panel title="Rollouts" hint={isAdmin ? undefined : 'Those that you started. Admins see them all.'} flush>
      <DataTable
        label="Firmware rollouts"
        rows={data.items}
        rowKey={({ id }) => id}
        columns={[
          {
            title: 'Version',
            cell: ({ id, version }) => (
              <Anchor component={Link} href={`/firmware/rollouts/${id}`} fw={560}>
                {version}
              </Anchor>
            ),
          },
          { title: 'State', tight: true, cell: ({ state }) => <Tag {...ROLLOUT_LOOKS[state]} /> },
          {
            title: 'Stage',
            tight: true,
            cell: ({ stage, stageSizes }) => `${stage} of ${stageSizes.length}`,
          },
          { title: 'Devices', cell: ({ counts }) => <RolloutProgress counts={counts} /> },
          { title: 'Started', tight: true, cell: ({ startedAt }) => <Ago time={startedAt} /> },
          { title: 'By', cell: ({ by }) => by },
        ]}
      />
    </Panel>
  );
}

export default function FirmwarePage(): ReactNode {
  return (
    <Page
      title="Firmware"
      lead="Releases are signed on your computer, and devices check the signature themselves."
    >
      <Rollouts />
      <Releases />
      <ReleaseKeys />
    </Page>
  );
}
