import { IconUsb } from '@tabler/icons-react';
import { drawCode, type Label } from '@twinseal/server/provisioning';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Note } from '../../ui/Note.tsx';
import { hasWebSerial, NoWebSerial, useBoardForm } from './board-form.tsx';
import { PrintableLabel } from './PrintableLabel.tsx';

function Outcome({ label }: { label: Label | undefined }): ReactNode {
  if (!label) return <Note tone="good" title="The board is set up, and its first reading is stored." />;
  return (
    <>
      <Note tone="good" title="The board waits for a phone to give it a network." />
      <PrintableLabel label={label} />
    </>
  );
}

/** Gives a board the bundle of a registered device. */
export function SerialSetup({ thingId }: { thingId: string }): ReactNode {
  const form = useBoardForm();
  if (!hasWebSerial()) return <NoWebSerial />;

  function start(fields: Fields): Promise<Label | undefined> {
    return form.run(fields, async ({ provisioner, wifi, releaseKey }) => {
      const bundle = await send('POST', '/api/fleet/devices/{thingId}/bundle', {
        path: { thingId },
        body: {},
      });
      if (bundle.format !== 'twinseal-bundle') throw new Error('A board cannot take a locked bundle.');
      const label = wifi ? undefined : { handle: bundle.handle, code: drawCode(), hasWifi: true };
      await provisioner.store(bundle, wifi, { code: label?.code, releaseKey });
      await provisioner.awaitStart(bundle, wifi);
      return label;
    });
  }

  return (
    <>
      <p>Or do it from here, with nothing to install.</p>
      <FormButton
        label="Set up over USB"
        title="Set up a board over USB"
        submitLabel="Choose the port"
        button={{ leftSection: <IconUsb size={16} />, mr: 'auto' }}
        onSubmit={start}
        result={(label) => <Outcome label={label} />}
      >
        {form.inputs}
        {form.progress}
      </FormButton>
    </>
  );
}
