import { Checkbox, Group, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type {
  AlertRule,
  Condition,
  RuleInput,
  Severity,
  ThresholdCondition,
} from '@twinseal/server/api/alerts';
import { type ReactNode, useState } from 'react';
import { LOUD_KINDS } from '../../lib/event-kinds.ts';
import type { Fields } from '../../lib/form.ts';
import { humanize } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { Choices } from '../../ui/Choices.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { SuggestField } from '../../ui/SuggestField.tsx';
import { ThingField } from '../../ui/ThingField.tsx';

const SEVERITIES: [Severity, ...Severity[]] = ['warning', 'critical'];
const TYPES = [
  { value: 'threshold', label: 'A value passes a limit' },
  { value: 'silence', label: 'A device goes silent' },
  { value: 'security', label: 'A security event opens' },
];

function ThresholdFields({ condition }: { condition?: ThresholdCondition }): ReactNode {
  const reported =
    useGet('/api/fleet/devices', { query: { sort: '-lastSeen', limit: 100 } }).data?.items.flatMap(
      ({ values }) => values,
    ) ?? [];
  const number = { type: 'number', step: 'any' };
  return (
    <SimpleGrid cols={2} verticalSpacing="xs">
      <SuggestField
        name="feature"
        label="Feature"
        placeholder="weather"
        suggestions={reported.map(({ feature }) => feature)}
        defaultValue={condition?.feature}
        required
      />
      <SuggestField
        name="property"
        label="Property"
        placeholder="windSpeed"
        suggestions={reported.map(({ property }) => property)}
        defaultValue={condition?.property}
        required
      />
      <NativeSelect
        name="direction"
        label="Goes"
        data={['above', 'below']}
        defaultValue={condition?.direction}
      />
      <TextInput name="limit" label="Limit" {...number} defaultValue={condition?.limit} required />
      <TextInput
        name="seconds"
        label="For at least (s)"
        description="Ignores a brief spike."
        {...number}
        min={0}
        defaultValue={condition?.forSeconds ?? 0}
      />
      <TextInput
        name="hysteresis"
        label="Hysteresis"
        description="How far back, to resolve."
        {...number}
        min={0}
        defaultValue={condition?.hysteresis ?? 0}
      />
    </SimpleGrid>
  );
}

function ConditionFields({ condition }: { condition?: Condition }): ReactNode {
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
      {type === 'threshold' && (
        <ThresholdFields condition={condition?.type === type ? condition : undefined} />
      )}
      {type === 'silence' && (
        <TextInput
          name="seconds"
          label="Silent for (s)"
          type="number"
          min={1}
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

export function RuleFields({ rule }: { rule?: AlertRule }): ReactNode {
  const webhooks = useGet('/api/fleet/webhooks');
  return (
    <>
      <TextInput
        name="name"
        label="Name"
        placeholder="Too windy to fly"
        defaultValue={rule?.name}
        maxLength={120}
        required
        data-autofocus
      />
      <ConditionFields condition={rule?.condition} />
      <Group grow>
        <ThingField label="Only this thing" placeholder="Any" defaultValue={rule?.thingId} />
        <TextInput
          name="filter"
          label="Only these (RQL)"
          placeholder="Any"
          defaultValue={rule?.filter}
          spellCheck={false}
        />
      </Group>
      <Group grow>
        <NativeSelect
          name="severity"
          label="Severity"
          data={SEVERITIES.map((value) => ({ value, label: humanize(value) }))}
          defaultValue={rule?.severity}
        />
        <Loaded query={webhooks}>
          {({ items }) => (
            <NativeSelect
              name="webhookId"
              label="Webhook"
              data={[
                { value: '', label: 'None' },
                ...items.map(({ id, name }) => ({ value: id, label: name })),
              ]}
              defaultValue={rule?.webhookId}
            />
          )}
        </Loaded>
      </Group>
      <Checkbox name="enabled" label="Enabled" defaultChecked={rule?.enabled ?? true} />
    </>
  );
}

function conditionOf(fields: Fields): Condition {
  const type = fields.choice('type', ['threshold', 'silence', 'security']);
  if (type === 'silence') return { type, forSeconds: fields.number('seconds') };
  if (type === 'security')
    return { type, kinds: LOUD_KINDS.filter((kind) => fields.all('kinds').includes(kind)) };
  return {
    type,
    feature: fields.text('feature'),
    property: fields.text('property'),
    direction: fields.choice('direction', ['above', 'below']),
    limit: fields.number('limit'),
    hysteresis: fields.number('hysteresis'),
    forSeconds: fields.number('seconds'),
  };
}

export function ruleOf(fields: Fields): RuleInput {
  return {
    name: fields.text('name'),
    condition: conditionOf(fields),
    thingId: fields.optional('thingId'),
    filter: fields.optional('filter'),
    severity: fields.choice('severity', SEVERITIES),
    webhookId: fields.optional('webhookId'),
    enabled: fields.checked('enabled'),
  };
}
