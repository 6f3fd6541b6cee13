import { Checkbox, Group, NativeSelect, SimpleGrid, Text, Textarea, TextInput } from '@mantine/core';
import type { DeviceType, TypeProperty } from '@twinseal/server/api/types';
import type { ReactNode } from 'react';
import type { Fields } from '../../lib/form.ts';
import { formatAs, formatRange } from '../../lib/format.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { idOf, pairsOf, pairsText, replaced, save, settingOf, VALUE_TYPES } from './edits.ts';

const ANY_NUMBER = { type: 'number', step: 'any' };

function propertyOf(fields: Fields): TypeProperty {
  const type = fields.choice('type', VALUE_TYPES);
  const number = (name: string): number | undefined => (fields.text(name) ? fields.number(name) : undefined);
  const words = pairsOf(fields, 'words');
  return {
    feature: fields.text('feature'),
    property: fields.text('property'),
    type,
    label: fields.optional('label'),
    unit: fields.optional('unit'),
    min: number('min'),
    max: number('max'),
    precision: number('precision'),
    words: words.length > 0 ? Object.fromEntries(words) : undefined,
    writable: fields.checked('writable'),
    default: settingOf(fields, 'default', type),
  };
}

function PropertyForm({ item }: { item?: TypeProperty }): ReactNode {
  return (
    <>
      <SimpleGrid cols={2} verticalSpacing="xs" style={{ alignItems: 'end' }}>
        <TextInput name="feature" label="Feature" defaultValue={item?.feature} required data-autofocus />
        <TextInput name="property" label="Property" defaultValue={item?.property} required />
        <TextInput name="label" label="Label" defaultValue={item?.label} />
        <NativeSelect name="type" label="Kind of value" data={VALUE_TYPES} defaultValue={item?.type} />
        <TextInput name="unit" label="Unit" defaultValue={item?.unit} />
        <TextInput
          name="precision"
          label="Decimals"
          type="number"
          min={0}
          max={9}
          defaultValue={item?.precision}
        />
        <TextInput name="min" label="Lowest" {...ANY_NUMBER} defaultValue={item?.min} />
        <TextInput name="max" label="Highest" {...ANY_NUMBER} defaultValue={item?.max} />
        <Checkbox name="writable" label="It is a setting" defaultChecked={item?.writable} mb="xs" />
        <TextInput name="default" label="Default" defaultValue={String(item?.default ?? '')} />
      </SimpleGrid>
      <Textarea
        name="words"
        label="Words"
        description="One a line, as in: true = Open"
        defaultValue={pairsText(item?.words)}
      />
    </>
  );
}

export function Properties({ type, mayEdit }: { type: DeviceType; mayEdit: boolean }): ReactNode {
  const put = (old: TypeProperty | undefined, item?: TypeProperty): Promise<DeviceType> =>
    save(type, { properties: replaced(type.properties, old, item) });
  const buttons = (item: TypeProperty): ReactNode => (
    <Group gap={6} justify="flex-end">
      <FormButton
        {...rowButton('Edit', idOf(item))}
        submitLabel="Save"
        onSubmit={(fields) => put(item, propertyOf(fields))}
      >
        <PropertyForm item={item} />
      </FormButton>
      <FormButton {...rowButton('Remove', idOf(item))} danger onSubmit={() => put(item)}>
        Devices go on reporting it.
        {item.default !== undefined && ' Those that follow its default lose that desired value.'}
      </FormButton>
    </Group>
  );
  const columns: Column<TypeProperty>[] = [
    { title: 'Property', cell: (item) => <code>{idOf(item)}</code> },
    { title: 'Label', cell: ({ label }) => label },
    {
      title: 'Values',
      cell: (item) =>
        Object.values(item.words ?? {}).join(', ') || formatRange(item) || item.unit || item.type,
    },
    {
      title: 'Default',
      cell: (item) => item.writable && (item.default === undefined ? 'None' : formatAs(item.default, item)),
    },
    ...(mayEdit ? [{ title: '', cell: buttons }] : []),
  ];
  const add = mayEdit && (
    <FormButton
      {...mainButton('Add', 'a property')}
      onSubmit={(fields) => put(undefined, propertyOf(fields))}
    >
      <PropertyForm />
    </FormButton>
  );
  return (
    <Panel
      title="Properties"
      hint="A default reaches every device of the type that has no other value."
      actions={add}
      flush
    >
      <DataTable
        label="Properties"
        rows={type.properties}
        rowKey={idOf}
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
