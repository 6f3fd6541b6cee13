import { Checkbox, NativeSelect, PasswordInput, TextInput } from '@mantine/core';
import type { NewUser, Role, User, UserChange } from '@twinseal/server/api/access';
import { type ReactNode, useState } from 'react';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { humanize } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useMe } from '../../lib/session.ts';
import { Ago } from '../../ui/Ago.tsx';
import { AlsoGoes } from '../../ui/AlsoGoes.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';

const USERS = '/api/fleet/users';
const USER = '/api/fleet/users/{name}';
type Kind = Role | 'vendor';

const KINDS: [Kind, ...Kind[]] = ['viewer', 'operator', 'admin', 'vendor'];
const POWERS: Record<Kind, string> = {
  viewer: 'looks, and changes nothing',
  operator: 'also registers and commands devices',
  admin: 'also manages users and webhooks',
  vendor: 'has only what is granted by name',
};

function kindOf({ role, vendor }: User): Kind {
  return vendor ? 'vendor' : role;
}

function RoleFields({ user }: { user?: User }): ReactNode {
  const [kind, setKind] = useState<string>(user ? kindOf(user) : KINDS[0]);
  return (
    <>
      <NativeSelect
        name="role"
        label="Role"
        value={kind}
        onChange={({ target }) => setKind(target.value)}
        data={KINDS.map((value) => ({ value, label: `${humanize(value)}: ${POWERS[value]}` }))}
      />
      {kind !== 'vendor' && (
        <Checkbox
          name="wholeFleet"
          label="Reaches the whole fleet"
          description="Untick it for someone who should see only what is shared with them."
          defaultChecked={user?.wholeFleet ?? true}
        />
      )}
    </>
  );
}

function rightsOf(fields: Fields): UserChange {
  const kind = fields.choice('role', KINDS);
  return kind === 'vendor'
    ? { vendor: true }
    : { vendor: false, role: kind, wholeFleet: fields.checked('wholeFleet') };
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
      {!user.company?.roleFromGroups && (
        <FormButton {...rowButton('Edit', user.name)} submitLabel="Save" onSubmit={save}>
          <RoleFields user={user} />
          {!user.company && (
            <PasswordInput
              name="password"
              label="New password"
              description="Leave it empty to keep the present one."
              autoComplete="new-password"
            />
          )}
        </FormButton>
      )}
      <FormButton {...rowButton('Remove', user.name)} danger onSubmit={() => send('DELETE', USER, { path })}>
        Their logins, tokens and open streams end at once. Their devices and twins stay, and a new user of
        this name inherits nothing.
        {user.company && ' They can log in again until you also disable them at your company.'}
        <AlsoGoes
          items={[
            'Their place in every policy, and among key holders',
            'Their alert rules stop until an admin saves them again',
            'Twins that only they can reach move to Locked out',
          ]}
        />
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
                cell: ({ name, weakPassword, company }) => (
                  <>
                    <b>{name}</b> {weakPassword && <Tag tone="warn" label="Weak password" />}
                    {company && <Tag tone="quiet" label="Company login" />}
                  </>
                ),
              },
              { title: 'Role', cell: (user) => humanize(kindOf(user)) },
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
