import { Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatTime } from '../../lib/format.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { command } from './requests.ts';

const SHOWN = 20;

export function ConnectionLog({ id }: { id: string }): ReactNode {
  const enable = useAction(() => command(id, 'connectivity.commands:enableConnectionLogs'));
  return (
    <Loaded query={useGet('/api/2/connections/{id}/logs', { path: { id }, every: 2000 })}>
      {({ connectionLogs, enabledUntil }) => (
        <Stack gap="sm">
          <DataTable
            label="Log"
            rows={[...connectionLogs.entries()].slice(-SHOWN).reverse()}
            rowKey={([index]) => index}
            empty={<Text size="sm">Nothing was logged since the server started.</Text>}
            columns={[
              {
                title: 'When',
                cell: ([, { timestamp }]) => <Ago time={Date.parse(timestamp)} />,
                tight: true,
              },
              {
                title: 'What',
                cell: ([, { level, message }]) => (
                  <>
                    {level === 'failure' && <Tag tone="bad" label="Failed" />} {message}
                  </>
                ),
              },
              { title: 'Twin', cell: ([, { entityType, entityId }]) => entityType === 'thing' && entityId },
            ]}
          />
          {enabledUntil ? (
            <Text size="sm" c="dimmed">
              Successes are logged until {formatTime(Date.parse(enabledUntil))}.
            </Text>
          ) : (
            <Group>
              <Button size="xs" variant="default" loading={enable.isPending} onClick={() => enable.mutate()}>
                Log successes for an hour
              </Button>
            </Group>
          )}
          <ErrorNote error={enable.error} />
        </Stack>
      )}
    </Loaded>
  );
}
