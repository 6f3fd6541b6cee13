import { Anchor, NativeSelect, Text } from '@mantine/core';
import { IconUsers } from '@tabler/icons-react';
import type { User } from '@twinseal/server/api/access';
import type { SiteRole } from '@twinseal/server/api/sites';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { humanize } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import type { PlacedSite } from '../../lib/sites.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { UserField } from '../../ui/UserField.tsx';

const MEMBER = '/api/fleet/sites/{id}/members/{user}';
const ROLES = [
  { value: 'viewer', label: 'Viewer: sees its devices and their alerts' },
  { value: 'operator', label: 'Operator: also commands, sets and registers them' },
];

/** Where the user's own account gives them less or more than the membership says. */
function caveatOf(role: SiteRole, account: User | undefined): string | undefined {
  if (role === 'operator' && account?.role === 'viewer' && !account.vendor)
    return "Their account is a viewer's, so they only look.";
  return account?.wholeFleet ? 'Their account reaches the whole fleet anyway.' : undefined;
}

export function Members({ site }: { site: PlacedSite }): ReactNode {
  const { id } = site;
  const accounts = useGet('/api/fleet/users').data?.items;
  const rows = [site, ...site.above.toReversed()].flatMap((from) =>
    (from.members ?? []).map((member) => ({ ...member, from })),
  );
  const grant = (fields: Fields): Promise<unknown> =>
    send('PUT', MEMBER, {
      path: { id, user: fields.text('user') },
      body: { role: fields.choice('role', ['viewer', 'operator'] as const) },
    });
  const add = (
    <FormButton {...mainButton('Add', 'a member')} onSubmit={grant}>
      <UserField
        label="User name"
        description="Or the policy subject of a group from the company login."
        required
        data-autofocus
      />
      <NativeSelect name="role" label="Role" data={ROLES} />
    </FormButton>
  );
  return (
    <Panel
      title="Members"
      hint="They reach its present and future devices, and those of the sites below it."
      actions={add}
      flush
    >
      <DataTable
        label="Members"
        rows={rows}
        rowKey={({ user, from }) => `${from.id} ${user}`}
        empty={
          <Empty icon={IconUsers} title="No members yet">
            Add a user who does not reach the whole fleet, and they see this site alone.
          </Empty>
        }
        columns={[
          { title: 'Member', cell: ({ user }) => <b>{user}</b> },
          {
            title: 'Role',
            cell: ({ user, role }) => (
              <>
                {humanize(role)}
                <Text size="xs" c="dimmed">
                  {caveatOf(
                    role,
                    accounts?.find(({ name }) => name === user),
                  )}
                </Text>
              </>
            ),
          },
          {
            title: '',
            cell: ({ user, from }) =>
              from.id === id ? (
                <FormButton
                  {...rowButton('Remove', user)}
                  danger
                  onSubmit={() => send('DELETE', MEMBER, { path: { id, user } })}
                >
                  What this membership gives them ends at once, here and in the sites below.
                </FormButton>
              ) : (
                <Anchor component={Link} href={`/sites/${from.id}`}>
                  Through {from.name}
                </Anchor>
              ),
          },
        ]}
      />
    </Panel>
  );
}
