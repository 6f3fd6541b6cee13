import { Button } from '@mantine/core';
import { IconUsb } from '@tabler/icons-react';
import { drawCode, type Label } from '@twinseal/server/provisioning';
import { type ReactNode, useState } from 'react';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { refresh, useAction } from '../../lib/query.ts';
import { BrokerField } from '../../ui/BrokerField.tsx';
import { Form } from '../../ui/Form.tsx';
import { Note } from '../../ui/Note.tsx';
import { Columns } from '../../ui/Page.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { hasWebSerial, NoWebSerial, useBoardForm } from './board-form.tsx';
import { PrintableLabel } from './PrintableLabel.tsx';
import { WaitingBoards } from './WaitingBoards.tsx';

function HowItGoes(): ReactNode {
  return (
    <Panel title="How it goes">
      <p>
        <b>Here,</b> the board gets its firmware and makes its own key. No bundle ever holds that key.
      </p>
      <p>
        <b>On site,</b> scan the label with a phone: one code names the device, the other gives it the Wi-Fi.
      </p>
    </Panel>
  );
}

/** The form stays as it is after each board, for the next one. */
export function LabelBoard(): ReactNode {
  const form = useBoardForm();
  const [label, setLabel] = useState<Label>();
  const action = useAction((fields: Fields) =>
    form.run(fields, async ({ provisioner, wifi, releaseKey }) => {
      const code = drawCode();
      const body = { publicKey: await provisioner.publicKey(), code, brokerUrl: fields.changed('brokerUrl') };
      setLabel(undefined);
      const enrolment = await send('POST', '/api/fleet/labels', { body });
      void refresh('/api/fleet/labels');
      await provisioner.store(enrolment, wifi, { code, releaseKey });
      // The label holds from here on, even if the board then fails to connect.
      const dashboardUrl = enrolment.dashboardUrl ?? location.origin;
      setLabel({ handle: enrolment.handle, code, dashboardUrl, hasWifi: true });
      await provisioner.awaitStart(enrolment, wifi);
    }),
  );
  const submit = (
    <Button type="submit" loading={action.isPending} leftSection={<IconUsb size={16} />} mr="auto">
      Choose the port
    </Button>
  );
  const result = label && (
    <Panel title="Its label">
      {action.isSuccess && <Note tone="good" title="The board is ready to be claimed." />}
      <PrintableLabel label={label} />
    </Panel>
  );
  return (
    <>
      <Columns aside={result ?? <HowItGoes />}>
        <Panel title="Label a board" hint="ESP32, ESP32-S3 or ESP32-C3, plugged in by USB">
          {hasWebSerial() ? (
            <Form onSubmit={action.mutate} error={action.error} footer={submit}>
              {form.inputs}
              <BrokerField />
              {form.progress}
            </Form>
          ) : (
            <NoWebSerial />
          )}
        </Panel>
      </Columns>
      <WaitingBoards />
    </>
  );
}
