import { Anchor, List, TextInput } from '@mantine/core';
import { IconCategory } from '@tabler/icons-react';
import type { DeviceType } from '@twinseal/server/api/types';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { send } from '../../lib/api.ts';
import { FieldError, type Fields } from '../../lib/form.ts';
import { count } from '../../lib/format.ts';
import { jsonProblem } from '../../lib/json-text.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton, mainButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Note } from '../../ui/Note.tsx';
import { Page } from '../../ui/Page.tsx';
import { Sheet } from '../../ui/Panel.tsx';
import { ThingField } from '../../ui/ThingField.tsx';
import { TypePage } from './TypePage.tsx';

const COLUMNS: Column<DeviceType>[] = [
  {
    title: 'Type',
    cell: ({ id, name }) => (
      <Anchor component={Link} href={`/types/${id}`} fw={560}>
        <bdi>{name}</bdi>
      </Anchor>
    ),
  },
  { title: 'ID', cell: ({ id }) => <code>{id}</code> },
  { title: 'Has', cell: (type) => contentsOf(type) },
];

function contentsOf({ properties, commands }: DeviceType): string {
  return `${count(properties.length, 'property', 'properties')}, ${count(commands.length, 'command')}`;
}

async function add(fields: Fields): Promise<DeviceType> {
  const text = await fields.file('model')?.text();
  const problem = text && jsonProblem(text);
  if (problem) throw new FieldError('model', problem);
  const [id, name, thingId] = [fields.text('id'), fields.optional('name'), fields.optional('thingId')];
  if (text && thingId) throw new FieldError('model', 'Start from a device or from a model, not from both.');
  return send('POST', '/api/fleet/types', {
    body: { id, name, thingId, model: text ? JSON.parse(text) : undefined },
  });
}

function Added({ type }: { type: DeviceType }): ReactNode {
  const { leftOut = [] } = type;
  return (
    <Note tone={leftOut.length > 0 ? 'warn' : 'good'} title={`${type.name} has ${contentsOf(type)}.`}>
      {leftOut.length > 0 && 'These parts of the model were left out:'}
      <List size="sm">
        {leftOut.map((part) => (
          <List.Item key={part}>{part}</List.Item>
        ))}
      </List>
    </Note>
  );
}

function AddType(): ReactNode {
  return (
    <FormButton
      {...mainButton('Add', 'a type')}
      button={{ variant: 'filled' }}
      onSubmit={add}
      result={(type) => <Added type={type} />}
    >
      <TextInput
        name="id"
        label="ID"
        description="Letters, digits and _ . - It cannot be changed later."
        placeholder="freezer"
        maxLength={64}
        autoCapitalize="none"
        required
        data-autofocus
      />
      <TextInput name="name" label="Name" placeholder="Freezer" maxLength={120} />
      <ThingField
        name="thingId"
        label="Start from a device"
        description="It takes what that device has declared."
      />
      <TextInput
        name="model"
        type="file"
        accept=".json,.jsonld"
        label="Or from a W3C Thing Model"
        variant="unstyled"
      />
    </FormButton>
  );
}

export default function TypesPage(): ReactNode {
  const { typeId } = useParams();
  const query = useGet('/api/fleet/types', { every: 3000 });
  const isAdmin = useRole('admin');
  const type = query.data?.items.find(({ id }) => id === typeId);
  if (type) return <TypePage type={type} />;
  const empty = (
    <Empty icon={IconCategory} title="No types yet">
      A few devices need none. An admin can add one when many should share their labels, ranges and settings.
    </Empty>
  );
  return (
    <Page
      title="Types"
      lead="What each kind of device has, and how it is set."
      actions={isAdmin && <AddType />}
    >
      {typeId && query.data && <Note tone="warn" title={`There is no type ${typeId}.`} />}
      <Sheet>
        <Loaded query={query}>
          {({ items }) => (
            <DataTable label="Types" rows={items} rowKey={({ id }) => id} columns={COLUMNS} empty={empty} />
          )}
        </Loaded>
      </Sheet>
    </Page>
  );
}
