import { Group, Text, Textarea, TextInput } from '@mantine/core';
import type { DeviceType, TypeCommand } from '@twinseal/server/api/types';
import type { ReactNode } from 'react';
import { FieldError, type Fields } from '../../lib/form.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { pairsOf, pairsText, replaced, save, VALUE_TYPES } from './edits.ts';

function commandOf(fields: Fields): TypeCommand {
  const parameters = pairsOf(fields, 'parameters').map(([name, kind]) => {
    const type = VALUE_TYPES.find((each) => each === kind);
    if (!type) throw new FieldError('parameters', `${name} must be a number, a boolean or a string.`);
    return [name, type] as const;
  });
  return {
    command: fields.text('command'),
    label: fields.optional('label'),
    parameters: Object.fromEntries(parameters),
    shows: fields.optional('shows'),
  };
}

function CommandForm({ item }: { item?: TypeCommand }): ReactNode {
  return (
    <>
      <TextInput name="command" label="Command" defaultValue={item?.command} required data-autofocus />
      <TextInput name="label" label="Label" defaultValue={item?.label} />
      <Textarea
        name="parameters"
        label="Parameters"
        description="One a line, as in: minutes = number"
        defaultValue={pairsText(item?.parameters)}
      />
      <TextInput name="shows" label="Its effect shows in" placeholder="led/on" defaultValue={item?.shows} />
    </>
  );
}

export function Commands({ type, mayEdit }: { type: DeviceType; mayEdit: boolean }): ReactNode {
  const put = (old: TypeCommand | undefined, item?: TypeCommand): Promise<DeviceType> =>
    save(type, { commands: replaced(type.commands, old, item) });
  const buttons = (item: TypeCommand): ReactNode => (
    <Group gap={6} justify="flex-end">
      <FormButton
        {...rowButton('Edit', item.command)}
        submitLabel="Save"
        onSubmit={(fields) => put(item, commandOf(fields))}
      >
        <CommandForm item={item} />
      </FormButton>
      <FormButton {...rowButton('Remove', item.command)} danger onSubmit={() => put(item)}>
        Its control goes from the pages of devices that do not declare it themselves.
      </FormButton>
    </Group>
  );
  const columns: Column<TypeCommand>[] = [
    { title: 'Command', cell: ({ command }) => <code>{command}</code> },
    { title: 'Label', cell: ({ label }) => label },
    { title: 'Parameters', cell: ({ parameters = {} }) => Object.keys(parameters).join(', ') },
    ...(mayEdit ? [{ title: '', cell: buttons }] : []),
  ];
  const add = mayEdit && (
    <FormButton {...mainButton('Add', 'a command')} onSubmit={(fields) => put(undefined, commandOf(fields))}>
      <CommandForm />
    </FormButton>
  );
  return (
    <Panel title="Commands" actions={add} flush>
      <DataTable
        label="Commands"
        rows={type.commands}
        rowKey={({ command }) => command}
        columns={columns}
        empty={
          <Text p="md" size="sm">
            It has none yet.
          </Text>
        }
      />
    </Panel>
  );
}
