import { Anchor, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { send } from '../../lib/api.ts';
import { count } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import type { PlacedSite } from '../../lib/sites.ts';
import { Facts } from '../../ui/Facts.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Columns, Page } from '../../ui/Page.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Members } from './Members.tsx';
import { SiteFields, settingsOf } from './SiteFields.tsx';

const SITE = '/api/fleet/sites/{id}';
const VIEWS = {
  Overview: '/',
  Board: '/boards/overview',
  Fleet: '/fleet',
  Map: '/map',
  Alerts: '/alerts',
  Jobs: '/jobs',
  Reports: '/reports',
};

export function SitePage({ site, hasChildren }: { site: PlacedSite; hasChildren: boolean }): ReactNode {
  const { id, name } = site;
  const [, navigate] = useLocation();
  const total = useGet('/api/fleet/devices', { query: { site: id, limit: 1 }, every: 5000 }).data?.total;
  async function remove(): Promise<void> {
    await send('DELETE', SITE, { path: { id } });
    navigate('/sites');
  }
  const actions = (
    <>
      <FormButton
        label="Edit"
        title={`Edit ${name}`}
        submitLabel="Save"
        onSubmit={(fields) => send('PATCH', SITE, { path: { id }, body: settingsOf(fields) })}
      >
        <SiteFields site={site} />
      </FormButton>
      {total === 0 && !hasChildren && (
        <FormButton label="Delete" title={`Delete ${name}`} submitLabel="Delete" danger onSubmit={remove}>
          Its memberships and its list of recipients go too.
        </FormButton>
      )}
    </>
  );
  const about = (
    <Panel
      title="About"
      hint={total === 0 && 'To put devices here, select them in the fleet and choose Move to a site.'}
    >
      <Facts
        facts={{
          ID: <code>{id}</code>,
          'Lies within': site.above.at(-1)?.name,
          Devices: total === undefined ? undefined : count(total, 'device'),
          'Time zone': site.timeZone,
          'Mail recipients': site.recipients?.join(', ') || 'None of its own',
        }}
      />
      <Group gap="md">
        {Object.entries(VIEWS).map(([label, path]) => (
          <Anchor key={path} component={Link} href={`${path}?site=${id}`}>
            {label}
          </Anchor>
        ))}
      </Group>
    </Panel>
  );
  return (
    <Page
      title={name}
      above={
        <Anchor component={Link} href="/sites">
          Sites
        </Anchor>
      }
      actions={actions}
    >
      <Columns aside={about}>
        <Members site={site} />
      </Columns>
    </Page>
  );
}
