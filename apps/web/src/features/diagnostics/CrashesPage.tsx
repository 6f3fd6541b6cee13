import { Group, Stack } from '@mantine/core';
import { IconBug } from '@tabler/icons-react';
import type { CrashGroup } from '@twinseal/server/api/diagnostics';
import type { ReactNode } from 'react';
import { formatExact } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { Ago } from '../../ui/Ago.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Note } from '../../ui/Note.tsx';
import { Page } from '../../ui/Page.tsx';
import { Panel, Sheet } from '../../ui/Panel.tsx';
import { Backtrace } from './Backtrace.tsx';

const COLUMNS: Column<CrashGroup>[] = [
  { title: 'Cause', cell: (crash) => <Backtrace crash={crash} /> },
  { title: 'Crashes', cell: ({ count }) => formatExact(count), tight: true },
  {
    title: 'Devices',
    cell: ({ thingIds, deviceCount }) => (
      <Group gap="xs">
        {thingIds.map((thingId) => (
          <DeviceLink key={thingId} thingId={thingId} tab="diagnostics" />
        ))}
        {deviceCount > thingIds.length && `and ${formatExact(deviceCount - thingIds.length)} more`}
      </Group>
    ),
  },
  { title: 'Latest', cell: ({ lastAt }) => <Ago time={lastAt} />, tight: true },
];

function versionOf({ version, build }: CrashGroup): string {
  if (version !== null) return `Version ${version}`;
  return build === null ? 'No version stated' : `Build ${build}`;
}

export default function CrashesPage(): ReactNode {
  const crashes = useGet('/api/fleet/crashes', { every: 10_000 });
  return (
    <Page
      title="Crashes"
      lead="By version, among the last 20 restarts of each device that you may read in full."
    >
      <Loaded query={crashes}>
        {({ items, partial }) => (
          <Stack>
            {partial && <Note tone="calm" title="Older crashes are left out" />}
            {items.length === 0 && (
              <Sheet>
                <Empty icon={IconBug} title="No crash among the devices that you may read">
                  A device sends the cause and a backtrace when it comes back from one.
                </Empty>
              </Sheet>
            )}
            {[...new Set(items.map(versionOf))].map((version) => (
              <Panel key={version} title={version} flush>
                <DataTable
                  label={version}
                  rows={items.filter((crash) => versionOf(crash) === version)}
                  rowKey={({ build, cause, backtrace }) => [build, cause, ...backtrace].join()}
                  columns={COLUMNS}
                />
              </Panel>
            ))}
          </Stack>
        )}
      </Loaded>
    </Page>
  );
}
