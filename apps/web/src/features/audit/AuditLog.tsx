import { Button, Group } from '@mantine/core';
import { IconListDetails } from '@tabler/icons-react';
import type { AuditQuery } from '@twinseal/server/api/audit';
import { type ReactNode, useState } from 'react';
import { stringifyJson } from '../../lib/exact-json.ts';
import { formatTime } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { SearchField } from '../../ui/SearchField.tsx';

const PAGE_SIZE = 50;

function Entries({ query }: { query: AuditQuery }): ReactNode {
  const [cursors, setCursors] = useState<string[]>([]);
  const page = useGet('/api/fleet/audit', { query: { ...query, limit: PAGE_SIZE, cursor: cursors.at(-1) } });
  return (
    <Loaded query={page}>
      {({ items, cursor }) => (
        <>
          <DataTable
            label="Audit entries"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <Empty icon={IconListDetails} title="No entries">
                A filter must match in full: local:alice, bundle.download, or a family such as user.
              </Empty>
            }
            columns={[
              { title: 'When', tight: true, cell: ({ at }) => formatTime(at) },
              { title: 'Who', tight: true, cell: ({ actor }) => actor },
              { title: 'Action', tight: true, cell: ({ action }) => <b>{action}</b> },
              {
                title: 'On',
                cell: ({ thingId, target }) =>
                  (thingId || target) && (
                    <>
                      {thingId && <DeviceLink thingId={thingId} />} {target}
                    </>
                  ),
              },
              { title: 'Detail', cell: ({ detail }) => detail && <code>{stringifyJson(detail)}</code> },
            ]}
          />
          {(cursor || cursors.length > 0) && (
            <Group p="sm" gap="xs" justify="flex-end">
              <Button
                size="xs"
                variant="default"
                disabled={cursors.length === 0}
                onClick={() => setCursors(cursors.slice(0, -1))}
              >
                Newer
              </Button>
              <Button
                size="xs"
                variant="default"
                disabled={!cursor}
                onClick={() => cursor && setCursors([...cursors, cursor])}
              >
                Older
              </Button>
            </Group>
          )}
        </>
      )}
    </Loaded>
  );
}

export function AuditLog(): ReactNode {
  const query = {
    actor: useUrlState('actor')[0],
    action: useUrlState('action')[0],
    thingId: useUrlState('thing')[0],
  };
  const filters = Object.entries({ actor: 'Who', action: 'Action', thing: 'Thing ID' }).map(
    ([parameter, label]) => (
      <SearchField key={parameter} parameter={parameter} label={label} size="xs" w="9.5rem" maxLength={256} />
    ),
  );
  return (
    <Panel title="Audit log" hint="Who did what, latest first." actions={filters} flush>
      <Entries key={JSON.stringify(query)} query={query} />
    </Panel>
  );
}
