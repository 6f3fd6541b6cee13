import { NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { Condition, ValueCondition } from '@twinseal/server/api/alerts';
import { type ReactNode, useState } from 'react';
import { LOUD_KINDS } from '../../lib/event-kinds.ts';
import type { Fields } from '../../lib/form.ts';
import { Choices } from '../../ui/Choices.tsx';
import { PropertyFields } from '../../ui/PropertyFields.tsx';
import { ANY_NUMBER, SCALAR_HINT, SECONDS, scalarOf, scalarText } from './inputs.ts';

const TYPES = [
  { value: 'threshold', label: 'A value passes a limit' },
  { value: 'rate', label: 'A value changes too fast' },
  { value: 'state', label: 'A switch or a text has a value' },
  { value: 'fault', label: 'A sensor fails' },
  { value: 'silence', label: 'A device goes silent' },
  { value: 'security', label: 'A security event opens' },
];
const TESTS = ['is', 'is-not', 'contains'] as const;

function ValueFields({ type, condition }: { type: string; condition?: ValueCondition }): ReactNode {
  const limited = condition && 'limit' in condition ? condition : undefined;
  const state = condition?.type === 'state' ? condition : undefined;
  const hasLimit = type === 'threshold' || type === 'rate';
  return (
    <SimpleGrid cols={2} verticalSpacing="xs" style={{ alignItems: 'end' }}>
      <PropertyFields initial={condition} />
      {hasLimit && (
        <>
          <NativeSelect
            name="direction"
            label="Goes"
            data={['above', 'below']}
            defaultValue={limited?.direction}
          />
          <TextInput
            name="limit"
            label="Limit"
            description={type === 'rate' && 'A change; a fall is negative.'}
            {...ANY_NUMBER}
            defaultValue={limited?.limit}
            required
          />
        </>
      )}
      {type === 'state' && (
        <>
          <NativeSelect
            name="test"
            label="Test"
            data={TESTS.map((value) => ({ value, label: value.replace('-', ' ') }))}
            defaultValue={state?.test}
          />
          <TextInput
            name="value"
            label="Value"
            description={SCALAR_HINT}
            defaultValue={scalarText(state?.value)}
            required
          />
        </>
      )}
      <TextInput
        name="forSeconds"
        label="For at least (s)"
        description="From 0 up to 30 days."
        {...SECONDS}
        min={0}
        defaultValue={condition?.forSeconds ?? 0}
      />
      {hasLimit && (
        <TextInput
          name="hysteresis"
          label="Hysteresis"
          description="How far back, to resolve. 0 or more."
          {...ANY_NUMBER}
          min={0}
          defaultValue={limited?.hysteresis ?? 0}
        />
      )}
      {type === 'rate' && (
        <TextInput
          name="perSeconds"
          label="Change within (s)"
          description="60 makes the limit one per minute."
          {...SECONDS}
          defaultValue={condition?.type === 'rate' ? condition.perSeconds : 60}
          required
        />
      )}
    </SimpleGrid>
  );
}

export function ConditionFields({ condition }: { condition?: Condition }): ReactNode {
  const [type, setType] = useState<string>(condition?.type ?? 'threshold');
  return (
    <>
      <NativeSelect
        name="type"
        label="Fires when"
        data={TYPES}
        value={type}
        onChange={({ target }) => setType(target.value)}
      />
      {type !== 'silence' && type !== 'security' && (
        <ValueFields type={type} condition={condition && 'feature' in condition ? condition : undefined} />
      )}
      {type === 'silence' && (
        <TextInput
          name="forSeconds"
          label="Silent for (s)"
          description="From 1 s up to 30 days, and longer than the device's heartbeat."
          {...SECONDS}
          defaultValue={condition?.type === type ? condition.forSeconds : 600}
          required
        />
      )}
      {type === 'security' && (
        <Choices
          name="kinds"
          legend="Kinds (none means any)"
          options={LOUD_KINDS}
          chosen={condition?.type === type ? condition.kinds : []}
        />
      )}
    </>
  );
}

export function conditionOf(fields: Fields): Condition {
  const type = fields.choice('type', ['threshold', 'rate', 'state', 'fault', 'silence', 'security']);
  if (type === 'security')
    return { type, kinds: LOUD_KINDS.filter((kind) => fields.all('kinds').includes(kind)) };
  const forSeconds = fields.number('forSeconds');
  if (type === 'silence') return { type, forSeconds };
  const watched = { feature: fields.text('feature'), property: fields.text('property'), forSeconds };
  if (type === 'fault') return { type, ...watched };
  if (type === 'state')
    return { type, ...watched, test: fields.choice('test', TESTS), value: scalarOf(fields.text('value')) };
  const limited = {
    ...watched,
    direction: fields.choice('direction', ['above', 'below']),
    limit: fields.number('limit'),
    hysteresis: fields.number('hysteresis'),
  };
  return type === 'rate'
    ? { type, ...limited, perSeconds: fields.number('perSeconds') }
    : { type, ...limited };
}
