import { IconLockOpen } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { send } from '../../lib/api.ts';
import { deviceHref } from '../../lib/device.ts';
import { useGet } from '../../lib/query.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';

export function Recover({ thingId }: { thingId: string }): ReactNode {
  async function recover(): Promise<void> {
    await send('POST', '/api/fleet/things/{thingId}/recover', { path: { thingId } });
    navigate(deviceHref(thingId, 'access'));
  }
  return (
    <FormButton {...rowButton('Recover', thingId)} onSubmit={recover}>
      Admins get every right on this thing, and on all others that share its policy. Nobody else loses any. It
      goes into the audit log under your name.
    </FormButton>
  );
}

/** For admins: the things that a policy has put out of their reach. */
export function Lockouts(): ReactNode {
  const lockouts = useGet('/api/fleet/lockouts');
  const hint = 'Devices whose policy no admin can change, and other things whose policy nobody can.';
  return (
    <Panel title="Locked out" hint={lockouts.data?.hasMore ? `${hint} These are the first 100.` : hint} flush>
      <Loaded query={lockouts}>
        {({ items }) => (
          <DataTable
            label="Things that admins are locked out of"
            rows={items}
            rowKey={({ thingId }) => thingId}
            narrow
            empty={
              <Empty icon={IconLockOpen} title="Admins are locked out of nothing">
                If a policy ever shuts them out, the thing is listed here with a way back.
              </Empty>
            }
            columns={[
              { title: 'Thing', cell: ({ thingId }) => <b>{thingId}</b> },
              { title: 'Kind', cell: ({ hasDevice }) => (hasDevice ? 'Device' : 'Twin without a device') },
              { title: '', cell: ({ thingId }) => <Recover thingId={thingId} /> },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
