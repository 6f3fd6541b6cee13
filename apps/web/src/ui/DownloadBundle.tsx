import { PasswordInput, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { KeyStatus } from '@twinseal/server/api/devices';
import type { ReactNode } from 'react';
import { send } from '../lib/api.ts';
import { downloadBundle } from '../lib/bundle.ts';
import type { Fields } from '../lib/form.ts';
import { BrokerField } from './BrokerField.tsx';
import { FormButton } from './FormDialog.tsx';

export function DownloadBundle({ thingId, status }: { thingId: string; status: KeyStatus }): ReactNode {
  async function download(fields: Fields): Promise<void> {
    const brokerUrl = fields.changed('brokerUrl');
    if (brokerUrl)
      await send('PATCH', '/api/fleet/devices/{thingId}', { path: { thingId }, body: { brokerUrl } });
    await downloadBundle(thingId, fields.raw('passphrase') || undefined);
  }
  if (status.ownKey) return null;
  return (
    <FormButton
      label="Download bundle"
      title="Download the key bundle"
      submitLabel="Download"
      button={{ leftSection: <IconDownload size={16} /> }}
      onSubmit={download}
    >
      <Text size="sm">
        Whoever holds this file can speak as the device. The download goes into the audit log.
      </Text>
      <BrokerField current={status.brokerUrl} />
      <PasswordInput
        name="passphrase"
        label="Passphrase"
        description="Optional. Locks the file, for sending it to someone else. At least 8 characters."
        autoComplete="new-password"
        minLength={8}
      />
    </FormButton>
  );
}
