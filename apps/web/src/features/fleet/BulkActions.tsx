import { Group, List, Text, TextInput } from '@mantine/core';
import type { BulkAction, BulkRequest, BulkResult } from '@twinseal/server/api/jobs';
import type { Selection } from '@twinseal/server/api/selection';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { count } from '../../lib/format.ts';
import { parseTyped } from '../../lib/json-text.ts';
import { CommandFields, commandOf } from '../../ui/CommandFields.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Note } from '../../ui/Note.tsx';

function Result({ succeeded, failed, failures }: BulkResult): ReactNode {
  return (
    <>
      {succeeded > 0 && <Note tone="good" title={`Accepted for ${count(succeeded, 'device')}.`} />}
      {failed > 0 && (
        <Note tone="bad" title={`Refused for ${count(failed, 'device')}.`}>
          <List size="sm">
            {failures.map(({ thingId, message }) => (
              <List.Item key={thingId}>
                <code>{thingId}</code> {message}
              </List.Item>
            ))}
          </List>
        </Note>
      )}
    </>
  );
}

function desiredOf(fields: Fields): BulkAction {
  return {
    type: 'desired',
    feature: fields.text('feature'),
    property: fields.text('property'),
    value: parseTyped(fields.text('value')),
  };
}

/** `select` matches `amount` devices. */
export function BulkActions({ select, amount }: { select: Selection; amount: number }): ReactNode {
  const devices = count(amount, 'device');
  const everything = Object.values(select).every((part) => part === undefined);
  const shared = (actionOf: (fields: Fields) => BulkAction) => ({
    button: { size: 'xs' },
    result: (result: BulkResult) => <Result {...result} />,
    onSubmit: (fields: Fields) => {
      const body: BulkRequest = { select, all: everything || undefined, action: actionOf(fields) };
      return send('POST', '/api/fleet/bulk', { body });
    },
  });
  return (
    <>
      <FormButton
        label="Command"
        title={`Send a command to ${devices}`}
        submitLabel="Send"
        {...shared((fields) => ({ type: 'command', ...commandOf(fields) }))}
      >
        <CommandFields />
      </FormButton>
      <FormButton
        label="Desired value"
        title={`Set a desired value on ${devices}`}
        submitLabel="Set"
        {...shared(desiredOf)}
      >
        <Group grow>
          <TextInput name="feature" label="Feature" placeholder="config" required data-autofocus />
          <TextInput name="property" label="Property" placeholder="interval" required />
        </Group>
        <TextInput
          name="value"
          label="Value"
          description="A number, true or false, JSON, or plain text."
          required
        />
      </FormButton>
      <FormButton
        label="Rotate keys"
        title={`Rotate the keys of ${devices}`}
        submitLabel="Rotate"
        {...shared(() => ({ type: 'rotate' }))}
      >
        <Text size="sm">
          Each device agrees on a new key when it is next in touch, and goes on reporting meanwhile. For a
          large fleet, rotate in stages from the Keys page.
        </Text>
      </FormButton>
      <FormButton
        label="Revoke"
        title={`Revoke ${devices}`}
        submitLabel="Revoke"
        danger
        {...shared(() => ({ type: 'revoke' }))}
      >
        <Text size="sm">
          They are cut off at once. Their twins and history stay. To come back, each needs a new bundle,
          loaded by hand.
        </Text>
        {amount > 1 && (
          <TextInput
            label={`Type ${amount} to confirm`}
            pattern={String(amount)}
            inputMode="numeric"
            autoComplete="off"
            required
            data-autofocus
          />
        )}
      </FormButton>
    </>
  );
}
