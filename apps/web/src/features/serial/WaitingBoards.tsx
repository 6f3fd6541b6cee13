import { Button } from '@mantine/core';
import { IconQrcode } from '@tabler/icons-react';
import { boardName } from '@twinseal/server/provisioning';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { send } from '../../lib/api.ts';
import { count } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';

const MOST_SHOWN = 200;

function Discard({ handle }: { handle: string }): ReactNode {
  return (
    <FormButton
      {...rowButton('Discard', boardName(handle))}
      danger
      onSubmit={() => send('DELETE', '/api/fleet/labels/{handle}', { path: { handle } })}
    >
      <p>Its label stops working. To use the board, label it again.</p>
    </FormButton>
  );
}

export function WaitingBoards(): ReactNode {
  const labels = useGet('/api/fleet/labels');
  const total = labels.data?.items.length ?? 0;
  return (
    <Panel
      title="Waiting to be claimed"
      hint={total > MOST_SHOWN && `The newest ${MOST_SHOWN} of ${count(total, 'board')}`}
      actions={
        <Button component={Link} href="/claim" size="xs">
          Claim a board
        </Button>
      }
      flush
    >
      <Loaded query={labels}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={IconQrcode} title="No board that you may see is waiting">
              Label one above, or with <code>twinseal label new</code>.
            </Empty>
          ) : (
            <DataTable
              label="Boards that wait to be claimed"
              rows={items.slice(0, MOST_SHOWN)}
              rowKey={({ handle }) => handle}
              narrow
              columns={[
                { title: 'Board', cell: ({ handle }) => <b>{boardName(handle)}</b> },
                { title: 'Labelled', cell: ({ labelledAt }) => <Ago time={labelledAt} /> },
                { title: 'Actions', tight: true, cell: ({ handle }) => <Discard handle={handle} /> },
              ]}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}
