import { Code, NativeSelect } from '@mantine/core';
import { IconCloudOff } from '@tabler/icons-react';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { DeviceFirmware as Firmware } from '@twinseal/server/api/updates';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { FormButton, mainButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { UPDATE_COLUMNS } from './States.tsx';

type Running = NonNullable<Firmware['running']>;

function Update({ thingId, running }: { thingId: string; running: Running }): ReactNode {
  const { data } = useGet('/api/fleet/firmware/releases');
  const versions = (data?.items ?? [])
    .filter(
      ({ board, version, keyRetired }) =>
        board === running.board && version !== running.version && !keyRetired,
    )
    .map(({ version }) => version);
  if (versions.length === 0) return null;
  return (
    <FormButton
      {...mainButton('Update', 'this device')}
      onSubmit={(fields) =>
        send('POST', '/api/fleet/firmware/rollouts', {
          body: { version: fields.text('version'), select: { thingIds: [thingId] } },
        })
      }
    >
      <NativeSelect
        name="version"
        label="Version"
        data={versions}
        description="The device restarts once it has the image."
      />
    </FormButton>
  );
}

export default function DeviceFirmware({ device: { thingId, may } }: { device: DeviceDetail }): ReactNode {
  const firmware = useGet('/api/fleet/devices/{thingId}/firmware', { path: { thingId }, every: 2000 });
  const mayUpdate = useRole('operator') && may.manageKeys;
  return (
    <Loaded query={firmware}>
      {({ running, updates }) => (
        <>
          <Panel
            title="Running firmware"
            actions={running && mayUpdate && <Update thingId={thingId} running={running} />}
          >
            {running ? (
              <Facts
                facts={{
                  Version: running.version || 'Not a published release',
                  Board: running.board,
                  'Security version': running.securityVersion,
                  'Release key': running.keyId ? (
                    <Code>{running.keyId}</Code>
                  ) : (
                    'None is pinned, so it refuses every update'
                  ),
                }}
              />
            ) : (
              <Empty icon={IconCloudOff} title="The device has not said that it takes updates">
                Set it up with current firmware and <Code>--release-key</Code>. It then reports its version
                when it connects.
              </Empty>
            )}
          </Panel>
          {updates.length > 0 && (
            <Panel title="Updates" flush>
              <DataTable
                label="Updates"
                rows={updates}
                rowKey={({ rolloutId }) => rolloutId}
                columns={[{ title: 'Version', cell: ({ version }) => version }, ...UPDATE_COLUMNS]}
              />
            </Panel>
          )}
        </>
      )}
    </Loaded>
  );
}
