import { PasswordInput, Text, TextInput } from '@mantine/core';
import { IconUsb } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import type { Fields } from '../../lib/form.ts';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Note } from '../../ui/Note.tsx';
import { provision } from './provision.ts';

export function SerialSetup({ thingId }: { thingId: string }): ReactNode {
  const [step, setStep] = useState<string>();
  if (!('serial' in navigator)) {
    return (
      <Text size="sm" c="dimmed">
        Chrome and Edge can also send the key to a flashed board from this page, over HTTPS or on localhost.
      </Text>
    );
  }

  function start(fields: Fields): Promise<void> {
    const wifi = { ssid: fields.raw('ssid'), passphrase: fields.raw('passphrase') };
    return provision(thingId, wifi, setStep).finally(() => setStep(undefined));
  }

  return (
    <>
      <p>Firmware already on the board? Send it the key and your Wi-Fi from here.</p>
      <FormButton
        label="Set up over USB"
        title="Set up a board over USB"
        submitLabel="Choose the port"
        button={{ leftSection: <IconUsb size={16} />, mr: 'auto' }}
        onSubmit={start}
        result={() => <Note tone="good" title="The board is set up, and its first reading is stored." />}
      >
        <TextInput
          name="ssid"
          label="Wi-Fi network"
          description="It must be on 2.4 GHz."
          autoComplete="off"
          required
          data-autofocus
        />
        <PasswordInput
          name="passphrase"
          label="Wi-Fi password"
          description="It goes to the board only, never to the server."
          autoComplete="new-password"
        />
        {step && <Note tone="calm" title={`${step}…`} />}
      </FormButton>
    </>
  );
}
