import { Anchor, Button } from '@mantine/core';
import { IconFlask } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { send } from '../../lib/api.ts';
import { count } from '../../lib/format.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { useMe } from '../../lib/session.ts';
import { FormButton } from '../../ui/FormDialog.tsx';
import { ErrorNote, Note } from '../../ui/Note.tsx';

const DEMO = '/api/fleet/demo';

function useMayManage(): boolean {
  const { role, wholeFleet } = useMe();
  return role === 'admin' || (role === 'operator' && wholeFleet);
}

export function StartDemo(): ReactNode {
  const start = useAction(() => send('POST', DEMO));
  if (!useMayManage()) return null;
  return (
    <>
      <Button
        variant="default"
        leftSection={<IconFlask size={16} />}
        loading={start.isPending}
        onClick={() => start.mutate()}
      >
        Start a demo fleet
      </Button>
      <ErrorNote error={start.error} />
    </>
  );
}

export function DemoNote(): ReactNode {
  const demo = useGet(DEMO).data;
  const mayManage = useMayManage();
  if (!demo) return null;
  if (!demo.running)
    return (
      <div>
        <StartDemo />
      </div>
    );
  const remove = mayManage && (
    <FormButton
      label="Remove the demo fleet"
      title="Remove the demo fleet"
      submitLabel="Remove"
      danger
      button={{ size: 'xs' }}
      onSubmit={() => send('DELETE', DEMO)}
    >
      Its simulated devices, their history, rules, sites, types and board are deleted. Your own devices stay,
      and so does any policy, site or type that they use, and the board if it was edited.
    </FormButton>
  );
  return (
    <Note
      tone="quiet"
      title={`A demo fleet of ${count(demo.count, 'simulated device')} is running.`}
      action={remove}
    >
      Their readings are made up, but they are sealed and sent through the broker like any others. The month
      before they started is marked as written by the demo.{' '}
      <Anchor component={Link} href="/boards">
        Boards
      </Anchor>{' '}
      show it all at once, and a{' '}
      <Anchor component={Link} href="/reports?site=demo-nursery">
        report on the nursery
      </Anchor>{' '}
      lists its power cut and its hot afternoon.
    </Note>
  );
}
