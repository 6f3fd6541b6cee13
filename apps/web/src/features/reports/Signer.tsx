import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { FormButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';

const SIGNER = '/api/fleet/reports/signer';

export function Signer(): ReactNode {
  const replace = (
    <FormButton
      {...rowButton('Replace', 'the key')}
      label="Replace the key"
      danger
      onSubmit={() => send('POST', SIGNER)}
    >
      Do this if the key may be in other hands. New reports get another fingerprint, which you must give to
      everyone who checks them. Earlier reports still verify under the present one, so note it down.
    </FormButton>
  );
  return (
    <Panel title="Check a report" actions={useRole('admin') && replace}>
      <Loaded query={useGet(SIGNER)}>
        {({ fingerprint }) => (
          <Copyable label="the command" text={`twinseal report verify FILE --signer ${fingerprint}`} />
        )}
      </Loaded>
      <Text size="sm" c="dimmed">
        This needs no server. It shows that this server made the report, and that nothing was changed since.
        It does not prove what a device measured, because the server holds the devices' keys.
      </Text>
    </Panel>
  );
}
