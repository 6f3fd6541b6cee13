import { Button, Group, Stack, Text } from '@mantine/core';
import type { Channel } from '@twinseal/server/api/channels';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { count } from '../../lib/format.ts';
import { useAction, useGet } from '../../lib/query.ts';
import type { Answer } from '../../lib/routes.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { FormButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote } from '../../ui/Note.tsx';

const CHANNEL = '/api/fleet/channels/{id}';
const SHOWN = 20;

type Attempts = Answer<'GET', `${typeof CHANNEL}/deliveries`>['attempts'];

function AttemptTable({ label, attempts }: { label: string; attempts: Attempts }): ReactNode {
  if (attempts.length === 0) return null;
  return (
    <div>
      <Text fw={600} size="sm">
        {label}
        {attempts.length > SHOWN && `, the last ${SHOWN}`}
      </Text>
      <DataTable
        label={label}
        rows={attempts.slice(0, SHOWN)}
        rowKey={({ messageId, at }) => `${messageId}/${at}`}
        columns={[
          { title: 'When', cell: ({ at }) => <Ago time={at} />, tight: true },
          { title: 'Message', cell: ({ summary }) => summary },
          { title: 'Outcome', cell: ({ outcome }) => outcome },
        ]}
      />
    </div>
  );
}

export function DeliveryLog({ channel: { id, waiting } }: { channel: Channel }): ReactNode {
  const path = { id };
  const retry = useAction(() => send('POST', `${CHANNEL}/retry`, { path }));
  return (
    <Loaded query={useGet(`${CHANNEL}/deliveries`, { path, every: 2000 })}>
      {({ attempts, deadLetters }) => (
        <Stack gap="sm">
          <AttemptTable label="Dead letters" attempts={deadLetters} />
          {waiting + deadLetters.length > 0 && (
            <Group gap="xs">
              <Button size="xs" loading={retry.isPending} onClick={() => retry.mutate()}>
                Send again now
              </Button>
              {deadLetters.length > 0 && (
                <FormButton
                  {...rowButton('Discard', count(deadLetters.length, 'dead letter'))}
                  danger
                  onSubmit={() => send('DELETE', `${CHANNEL}/dead-letters`, { path })}
                >
                  They are never delivered.
                </FormButton>
              )}
            </Group>
          )}
          <ErrorNote error={retry.error} />
          <AttemptTable label="Attempts" attempts={attempts} />
          {attempts.length === 0 && <Text size="sm">Nothing was sent yet.</Text>}
        </Stack>
      )}
    </Loaded>
  );
}
