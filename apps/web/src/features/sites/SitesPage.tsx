import { Anchor, TextInput } from '@mantine/core';
import { IconBuildingWarehouse } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link, Redirect, useParams } from 'wouter';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { type PlacedSite, withPaths } from '../../lib/sites.ts';
import { listNames } from '../../ui/AlsoGoes.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton, mainButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Note } from '../../ui/Note.tsx';
import { Page } from '../../ui/Page.tsx';
import { Sheet } from '../../ui/Panel.tsx';
import { SiteFields, settingsOf } from './SiteFields.tsx';
import { SitePage } from './SitePage.tsx';

const COLUMNS: Column<PlacedSite>[] = [
  {
    title: 'Site',
    cell: ({ id, name, above }) => (
      <Anchor component={Link} href={`/sites/${id}`} fw={560} ml={`${above.length * 1.25}rem`}>
        <bdi>{name}</bdi>
      </Anchor>
    ),
  },
  { title: 'ID', cell: ({ id }) => <code>{id}</code> },
  { title: 'Time zone', cell: ({ timeZone }) => timeZone },
  { title: 'Own members', cell: ({ members = [] }) => listNames(members.map(({ user }) => user)) || 'None' },
];

function AddSite(): ReactNode {
  const add = (fields: Fields): Promise<unknown> =>
    send('POST', '/api/fleet/sites', { body: { id: fields.text('id'), ...settingsOf(fields) } });
  return (
    <FormButton {...mainButton('Add', 'a site')} button={{ variant: 'filled' }} onSubmit={add}>
      <TextInput
        name="id"
        label="ID"
        description="Letters, digits and _ . - It cannot be changed later."
        placeholder="oslo"
        maxLength={64}
        autoCapitalize="none"
        required
        data-autofocus
      />
      <SiteFields />
    </FormButton>
  );
}

export default function SitesPage(): ReactNode {
  const { siteId } = useParams();
  const query = useGet('/api/fleet/sites');
  if (!useRole('admin')) return <Redirect to="/" replace />;
  const sites = withPaths(query.data?.items ?? []);
  const site = sites.find(({ id }) => id === siteId);
  if (site) return <SitePage site={site} hasChildren={sites.some(({ parentId }) => parentId === siteId)} />;
  const empty = (
    <Empty icon={IconBuildingWarehouse} title="No sites yet">
      A few devices need none. Add one when someone should see the devices of one place, and no others.
    </Empty>
  );
  return (
    <Page title="Sites" lead="Where devices stand, and who looks after them there." actions={<AddSite />}>
      {siteId && query.data && <Note tone="warn" title={`There is no site ${siteId}.`} />}
      <Sheet>
        <Loaded query={query}>
          {() => (
            <DataTable label="Sites" rows={sites} rowKey={({ id }) => id} columns={COLUMNS} empty={empty} />
          )}
        </Loaded>
      </Sheet>
    </Page>
  );
}
