import { NativeSelect, TextInput } from '@mantine/core';
import { IconTicket } from '@tabler/icons-react';
import type { IssuedToken, NewToken } from '@twinseal/server/api/access';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { serverNow } from '../../lib/clock.ts';
import type { Fields } from '../../lib/form.ts';
import { DAY } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useMe, useRole } from '../../lib/session.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { ShownOnce } from '../../ui/ShownOnce.tsx';
import { UserField } from '../../ui/UserField.tsx';

const TOKENS = '/api/fleet/tokens';
const LIFETIMES = [
  ...[30, 90, 365].map((days) => ({ value: String(days), label: `In ${days} days` })),
  { value: '', label: 'Never' },
];

function issue(fields: Fields): Promise<IssuedToken> {
  const days = fields.number('days');
  const token: NewToken = {
    label: fields.text('label'),
    user: fields.optional('user'),
    expiresAt: days ? serverNow() + days * DAY : undefined,
  };
  return send('POST', TOKENS, { body: token });
}

function Issued({ token }: IssuedToken): ReactNode {
  return (
    <ShownOnce name="the token" secret={token}>
      Send it as <code>Authorization: Bearer …</code>
    </ShownOnce>
  );
}

export function Tokens(): ReactNode {
  const isAdmin = useRole('admin');
  // A company user has no tokens of their own, but an admin can still make them for others.
  const isCompanyUser = useMe().company !== undefined;
  const create = (isAdmin || !isCompanyUser) && (
    <FormButton {...mainButton('Create', 'a token')} onSubmit={issue} result={Issued}>
      <TextInput
        name="label"
        label="Purpose"
        placeholder="Nightly export"
        maxLength={100}
        required
        data-autofocus
      />
      <NativeSelect name="days" label="Expires" data={LIFETIMES} />
      {isAdmin && (
        <UserField
          label="Acts as"
          description={isCompanyUser ? 'A user with a password.' : 'Leave it empty for yourself.'}
          required={isCompanyUser}
        />
      )}
    </FormButton>
  );
  return (
    <Panel title="API tokens" hint="A token can do what its user can, and no more." actions={create} flush>
      <Loaded query={useGet(TOKENS)}>
        {({ items }) => (
          <DataTable
            label="Tokens"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <Empty icon={IconTicket} title="No tokens">
                {create
                  ? 'Create one for each script or service, so that none needs a password.'
                  : "Your scripts use the JWTs of your company's login."}
              </Empty>
            }
            columns={[
              { title: 'Purpose', cell: ({ label }) => <b>{label}</b> },
              { title: 'User', cell: ({ user }) => user },
              { title: 'Created', cell: ({ createdAt }) => <Ago time={createdAt} /> },
              { title: 'Expires', cell: ({ expiresAt }) => <Ago time={expiresAt} /> },
              {
                title: '',
                cell: ({ id, label }) => (
                  <FormButton
                    {...rowButton('Revoke', label)}
                    danger
                    onSubmit={() => send('DELETE', `${TOKENS}/{id}`, { path: { id } })}
                  >
                    Whatever uses this token is refused from now on.
                  </FormButton>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
