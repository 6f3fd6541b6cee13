import { Checkbox, NativeSelect, PasswordInput, TextInput } from '@mantine/core';
import type { NewUser, Role, User, UserChange } from '@twinseal/server/api/access';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { humanize } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useMe } from '../../lib/session.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';

const USERS = '/api/fleet/users';
const USER = '/api/fleet/users/{name}';
const ROLES: [Role, ...Role[]] = ['viewer', 'operator', 'admin'];
const POWERS: Record<Role, string> = {
  viewer: 'looks, and changes nothing',
  operator: 'also registers and commands devices',
  admin: 'also manages users and webhooks',
};

function RoleFields({ user }: { user?: User }): ReactNode {
  return (
    <>
      <NativeSelect
        name="role"
        label="Role"
        defaultValue={user?.role}
        data={ROLES.map((value) => ({ value, label: `${humanize(value)}: ${POWERS[value]}` }))}
      />
      <Checkbox
        name="wholeFleet"
        label="Reaches the whole fleet"
        description="Untick it for a vendor or guest, who then sees only what a policy gives them by name."
        defaultChecked={user?.wholeFleet ?? true}
      />
    </>
  );
}

function rightsOf(fields: Fields): UserChange {
  return { role: fields.choice('role', ROLES), wholeFleet: fields.checked('wholeFleet') };
}

function AddUser(): ReactNode {
  function add(fields: Fields): Promise<User> {
    const user: NewUser = {
      ...rightsOf(fields),
      name: fields.text('name'),
      password: fields.raw('password'),
    };
    return send('POST', USERS, { body: user });
  }
  return (
    <FormButton {...mainButton('Add', 'a user')} onSubmit={add}>
      <TextInput
        name="name"
        label="User name"
        description="Letters, digits and _ . @ + -"
        autoComplete="off"
        autoCapitalize="none"
        maxLength={64}
        required
        data-autofocus
      />
      <PasswordInput name="password" label="Password" autoComplete="new-password" required />
      <RoleFields />
    </FormButton>
  );
}

function UserActions({ user }: { user: User }): ReactNode {
  const path = { name: user.name };
  const save = (fields: Fields): Promise<User> =>
    send('PATCH', USER, {
      path,
      body: { ...rightsOf(fields), password: fields.raw('password') || undefined },
    });
  if (useMe().name === user.name) return null;
  return (
    <>
      <FormButton {...rowButton('Edit', user.name)} submitLabel="Save" onSubmit={save}>
        <RoleFields user={user} />
        <PasswordInput
          name="password"
          label="New password"
          description="Leave it empty to keep the present one."
          autoComplete="new-password"
        />
      </FormButton>
      <FormButton {...rowButton('Remove', user.name)} danger onSubmit={() => send('DELETE', USER, { path })}>
        Their logins, tokens and open streams end at once.
      </FormButton>
    </>
  );
}

export function Users(): ReactNode {
  return (
    <Panel title="Users" actions={<AddUser />} flush>
      <Loaded query={useGet(USERS)}>
        {({ items }) => (
          <DataTable
            label="Users"
            rows={items}
            rowKey={({ name }) => name}
            columns={[
              {
                title: 'Name',
                cell: ({ name, weakPassword }) => (
                  <>
                    <b>{name}</b> {weakPassword && <Tag tone="warn" label="Weak password" />}
                  </>
                ),
              },
              { title: 'Role', cell: ({ role }) => humanize(role) },
              {
                title: 'Reaches',
                cell: ({ wholeFleet }) => (wholeFleet ? 'The whole fleet' : 'What is shared by name'),
              },
              { title: 'Added', cell: ({ createdAt }) => <Ago time={createdAt} /> },
              { title: '', cell: (user) => <UserActions user={user} /> },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
