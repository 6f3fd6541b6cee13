import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { useGet } from '../../lib/query.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';

const MASTER_KEY = '/api/fleet/master-key';

export function MasterKey(): ReactNode {
  const status = useGet(MASTER_KEY);
  const change = status.data?.canChange && (
    <FormButton
      label="Change"
      title="Change the master key"
      submitLabel="Change"
      danger
      button={{ size: 'xs' }}
      onSubmit={() => send('POST', `${MASTER_KEY}/change`)}
    >
      Every stored key is encrypted again under a new master key. Devices notice nothing. Backups made before
      now open only with the old one, so copy it first if you need them.
    </FormButton>
  );
  return (
    <Panel title="Master key" hint="It encrypts every device key on disk." actions={change}>
      <Loaded query={status}>
        {({ source, fingerprint, changedAt, canChange }) => (
          <>
            <Facts
              facts={{
                'Kept in': source === 'file' ? 'A file in the data folder' : <code>TWINSEAL_MASTER_KEY</code>,
                Fingerprint: <code>{fingerprint}</code>,
                'Last changed': <Ago time={changedAt} />,
              }}
            />
            {!canChange && (
              <Text size="xs" c="dimmed">
                To change it, restart the server with the new key in <code>TWINSEAL_NEXT_MASTER_KEY</code>.
              </Text>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
