import type { LegacyVariant } from '@twinseal/server/api/devices';
import type { LegacyDevice } from '@twinseal/server/api/legacy';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Note } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';

export const VARIANT_NAMES: Record<LegacyVariant, string> = {
  'ascon-128': 'Ascon-128 (v1.2)',
  'ascon-128a': 'Ascon-128a (v1.2)',
};

export function LegacyWarnings({ device }: { device: LegacyDevice }): ReactNode {
  const fixed = device.nonces === 'fixed';
  return (
    <Note
      tone={fixed ? 'warn' : 'calm'}
      title={fixed ? 'A legacy device with a fixed nonce' : 'A legacy device'}
    >
      {device.warnings.join(' ')}
    </Note>
  );
}

export function LegacyKey({ device, mayManage }: { device: LegacyDevice; mayManage: boolean }): ReactNode {
  const erase = mayManage && (
    <FormButton
      label="Erase the key"
      title="Erase the imported key"
      submitLabel="Erase"
      danger
      button={{ size: 'xs' }}
      onSubmit={() =>
        send('DELETE', '/api/fleet/legacy-devices/{thingId}', { path: { thingId: device.thingId } })
      }
    >
      Its messages are refused from now on. The twin and its history stay.
    </FormButton>
  );
  return (
    <Panel title="Imported key" actions={erase}>
      <Facts
        facts={{
          Cipher: VARIANT_NAMES[device.variant],
          Nonce: device.nonces === 'fixed' ? 'Fixed' : 'New for each message',
          'Publishes on': <code>{device.topic}</code>,
          'Listens on': device.commandTopic && <code>{device.commandTopic}</code>,
          Feature: device.feature,
          Imported: <Ago time={device.importedAt} />,
        }}
      />
    </Panel>
  );
}
