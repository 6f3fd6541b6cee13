import { NativeSelect, PasswordInput, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { FormButton, mainButton } from '../../ui/FormDialog.tsx';
import { DefinitionFields, typedDefinition } from './DefinitionFields.tsx';
import { Notices } from './Notices.tsx';
import { definitionOf, type Input, PRESETS, type Preset } from './presets.ts';
import { type Definition, putConnection } from './requests.ts';
import { TestButton } from './Trial.tsx';

const KINDS = [
  ...Object.entries(PRESETS).map(([value, { label }]) => ({ value, label })),
  { value: 'json', label: 'Anything else, as JSON' },
];

function chosenDefinition(fields: Fields): Definition {
  const preset = PRESETS[fields.text('kind')];
  return preset ? definitionOf(preset, fields) : typedDefinition(fields);
}

function PresetInput({
  input: { kind, choices, start, isOptional, ...common },
}: {
  input: Input;
}): ReactNode {
  if (choices)
    return (
      <NativeSelect {...common} data={Object.entries(choices).map(([value, label]) => ({ value, label }))} />
    );
  const props = { ...common, defaultValue: start, required: !isOptional };
  if (kind === 'secret') return <PasswordInput {...props} autoComplete="new-password" />;
  return kind === 'lines' ? <Textarea {...props} rows={3} /> : <TextInput {...props} autoComplete="off" />;
}

function PresetFields({ preset }: { preset: Preset }): ReactNode {
  const [uri, setUri] = useState('');
  return (
    <>
      <TextInput name="name" label="Name" maxLength={120} required />
      <TextInput
        name="uri"
        label="Address"
        placeholder={preset.uri}
        onChange={({ target }) => setUri(target.value)}
        required
      />
      {preset.inputs.map((input) => (
        <PresetInput key={input.name} input={input} />
      ))}
      <Notices uri={uri} sends={preset.sends} receives={preset.receives} />
      <TestButton key={uri} read={chosenDefinition} />
    </>
  );
}

function KindFields(): ReactNode {
  const [kind, setKind] = useState('mqtt');
  const preset = PRESETS[kind];
  return (
    <>
      <NativeSelect
        name="kind"
        label="Kind"
        data={KINDS}
        onChange={({ target }) => setKind(target.value)}
        data-autofocus
      />
      {preset ? <PresetFields key={kind} preset={preset} /> : <DefinitionFields />}
    </>
  );
}

export function AddConnection(): ReactNode {
  async function add(fields: Fields): Promise<unknown> {
    const { id, ...body } = chosenDefinition(fields);
    if (typeof id !== 'string') return send('POST', '/api/2/connections', { body });
    return putConnection(id, body, { 'if-none-match': '*' });
  }
  return (
    <FormButton {...mainButton('Add', 'a connection')} onSubmit={add}>
      <KindFields />
    </FormButton>
  );
}
