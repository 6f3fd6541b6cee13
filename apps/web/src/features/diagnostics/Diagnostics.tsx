import { Stack } from '@mantine/core';
import { IconRefresh } from '@tabler/icons-react';
import type { RestartView } from '@twinseal/server/api/diagnostics';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { count, humanize } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { Ago } from '../../ui/Ago.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Note } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { Backtrace } from './Backtrace.tsx';
import { DeviceLog } from './DeviceLog.tsx';

const FAULTS = new Set(['crash', 'watchdog', 'brownout']);

const COLUMNS: Column<RestartView>[] = [
  { title: 'Reported', cell: ({ at }) => <Ago time={at} />, tight: true },
  {
    title: 'Reason',
    cell: ({ reason }) => <Tag label={humanize(reason)} tone={FAULTS.has(reason) ? 'bad' : 'quiet'} />,
  },
  { title: 'Version', cell: ({ version, build }) => version ?? build ?? 'Not stated' },
  { title: 'Crash', cell: ({ crash }) => crash && <Backtrace crash={crash} /> },
];

export default function Diagnostics({ device: { thingId } }: { device: DeviceDetail }): ReactNode {
  const diagnostics = useGet('/api/fleet/devices/{thingId}/diagnostics', { path: { thingId }, every: 3000 });
  return (
    <Loaded query={diagnostics}>
      {({ restarts, backlog, maySwitchLog }) => (
        <Stack>
          {!!backlog && (
            <Note tone="calm" title={`${count(backlog, 'reading')} from an outage still to arrive`}>
              The device has kept them. They go into history at the times they were taken.
            </Note>
          )}
          <Panel title="Restarts" hint="The last 20, as the device reported them on coming back." flush>
            <DataTable
              label="Restarts"
              rows={restarts}
              rowKey={({ at }) => at}
              columns={COLUMNS}
              empty={
                <Empty icon={IconRefresh} title="No restart has been reported">
                  The device has not connected yet, or its firmware reports neither restarts nor a log.
                </Empty>
              }
            />
          </Panel>
          {restarts.length > 0 && <DeviceLog thingId={thingId} maySwitch={maySwitchLog} />}
        </Stack>
      )}
    </Loaded>
  );
}
