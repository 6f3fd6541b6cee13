import { Checkbox, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { Action } from '@twinseal/server/api/alerts';
import { type ReactNode, useState } from 'react';
import { parseJson, stringifyJson } from '../../lib/exact-json.ts';
import { FieldError, type Fields } from '../../lib/form.ts';
import { SECOND } from '../../lib/format.ts';
import { jsonProblem } from '../../lib/json-text.ts';
import { KnownValueField, PropertyFields } from '../../ui/PropertyFields.tsx';
import { ThingField } from '../../ui/ThingField.tsx';
import { SCALAR_HINT, SECONDS, scalarOf, scalarText } from './inputs.ts';

type Command = NonNullable<Extract<Action, { type: 'command' }>['undo']>;

const TYPES = [
  { value: 'command', label: 'Send a command' },
  { value: 'desired', label: 'Set a desired value' },
];

function CommandInputs({
  prefix,
  command,
  isUndo,
}: {
  prefix: string;
  command?: Command;
  isUndo?: boolean;
}): ReactNode {
  return (
    <>
      <TextInput
        name={`${prefix}subject`}
        label={isUndo ? 'Command at the end' : 'Command'}
        placeholder={isUndo ? 'None' : 'fan'}
        defaultValue={command?.subject}
        maxLength={128}
        required={!isUndo}
      />
      <TextInput
        name={`${prefix}payload`}
        label={isUndo ? 'Its payload (JSON)' : 'Payload (JSON)'}
        placeholder={`{"on": ${!isUndo}}`}
        defaultValue={command?.payload === undefined ? '' : stringifyJson(command.payload)}
        spellCheck={false}
      />
      <input type="hidden" name={`${prefix}feature`} value={command?.feature ?? ''} />
    </>
  );
}

export function ActionFields({ prefix, action }: { prefix: string; action?: Action }): ReactNode {
  const [type, setType] = useState<string>(action?.type ?? 'command');
  const command = action?.type === 'command' ? action : undefined;
  const desired = action?.type === 'desired' ? action : undefined;
  return (
    <SimpleGrid cols={2} verticalSpacing="xs" style={{ alignItems: 'end' }}>
      <NativeSelect
        name={`${prefix}type`}
        label="Do"
        data={TYPES}
        value={type}
        onChange={({ target }) => setType(target.value)}
      />
      <ThingField
        name={`${prefix}thingId`}
        label="On"
        placeholder="The alert's thing"
        defaultValue={action?.thingId}
      />
      {type === 'command' ? (
        <>
          <CommandInputs prefix={prefix} command={command} />
          <CommandInputs prefix={`${prefix}undo/`} command={command?.undo} isUndo />
          <TextInput
            name={`${prefix}timeout`}
            label="Expires after (s)"
            description="Up to a day. Allow for sleep."
            {...SECONDS}
            max={86_400}
            defaultValue={(command?.timeoutMs ?? 30 * SECOND) / SECOND}
            required
          />
        </>
      ) : (
        <>
          <PropertyFields
            prefix={prefix}
            labels={['Desired feature', 'Desired property']}
            initial={desired}
            settings
          >
            {(known) => (
              <KnownValueField
                name={`${prefix}value`}
                label="Desired value"
                known={known}
                hint={SCALAR_HINT}
                initial={scalarText(desired?.value)}
              />
            )}
          </PropertyFields>
          <Checkbox
            name={`${prefix}undo`}
            label="Put it back at the end"
            defaultChecked={desired ? desired.undo : true}
            mb="xs"
          />
        </>
      )}
    </SimpleGrid>
  );
}

function commandOf(fields: Fields, prefix: string, timeoutMs: number): Command {
  const payload = fields.optional(`${prefix}payload`);
  const problem = payload && jsonProblem(payload);
  if (problem) throw new FieldError(`${prefix}payload`, problem);
  return {
    subject: fields.text(`${prefix}subject`),
    feature: fields.optional(`${prefix}feature`),
    payload: payload && parseJson(payload),
    timeoutMs,
  };
}

export function actionOf(fields: Fields, prefix: string): Action {
  const thingId = fields.optional(`${prefix}thingId`);
  if (fields.text(`${prefix}type`) === 'desired') {
    return {
      type: 'desired',
      thingId,
      feature: fields.text(`${prefix}feature`),
      property: fields.text(`${prefix}property`),
      value: scalarOf(fields.text(`${prefix}value`)),
      undo: fields.checked(`${prefix}undo`),
    };
  }
  const timeoutMs = Math.round(fields.number(`${prefix}timeout`) * SECOND);
  const undo = fields.optional(`${prefix}undo/subject`)
    ? commandOf(fields, `${prefix}undo/`, timeoutMs)
    : undefined;
  return { type: 'command', thingId, ...commandOf(fields, prefix, timeoutMs), undo };
}
