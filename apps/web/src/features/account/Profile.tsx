import { Anchor, PasswordInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { humanize } from '../../lib/format.ts';
import { useMe } from '../../lib/session.ts';
import { Facts } from '../../ui/Facts.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Note } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';

function ChangePassword(): ReactNode {
  const { minPasswordLength } = useMe().server;
  return (
    <FormButton
      label="Change password"
      title="Change your password"
      submitLabel="Change"
      button={{ size: 'xs' }}
      onSubmit={(fields) =>
        send('PUT', '/api/fleet/me/password', {
          body: {
            current: fields.raw('current'),
            password: fields.raw('password'),
          },
        })
      }
      result={() => <Note tone="good" title="Your password is changed." />}
    >
      <PasswordInput
        name="current"
        label="Current password"
        autoComplete="current-password"
        required
        data-autofocus
      />
      <PasswordInput
        name="password"
        label="New password"
        description={`At least ${minPasswordLength} characters. Four unrelated words make a good one.`}
        autoComplete="new-password"
        required
      />
    </FormButton>
  );
}

export function Profile(): ReactNode {
  const me = useMe();
  return (
    <Panel title="Profile" actions={!me.company && <ChangePassword />}>
      {me.weakPassword && (
        <Note tone="warn" title="Your password is easy to guess.">
          Change it for a longer one.
        </Note>
      )}
      <Facts
        facts={{
          'User name': me.name,
          Role: humanize(me.role),
          'Policy subject': <code>{me.subject}</code>,
          'From your company': me.company && <code>{me.company.subjects.join(', ')}</code>,
          'Server version': me.server.version,
          API: <Anchor href="/api/docs">Browse the reference</Anchor>,
        }}
      />
    </Panel>
  );
}
