import { Checkbox, Group, NativeSelect, TextInput } from '@mantine/core';
import type { AlertRule, RuleInput, Severity } from '@twinseal/server/api/alerts';
import type { Channel } from '@twinseal/server/api/channels';
import type { ReactNode } from 'react';
import type { Fields } from '../../lib/form.ts';
import { humanize } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { Choices } from '../../ui/Choices.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ThingField } from '../../ui/ThingField.tsx';
import { ActionFields, actionOf } from './ActionFields.tsx';
import { ConditionFields, conditionOf } from './ConditionFields.tsx';
import { SECONDS } from './inputs.ts';
import { Repeated } from './Repeated.tsx';

const SEVERITIES: [Severity, ...Severity[]] = ['warning', 'critical'];

/** The fields `thingId` and `filter`. */
export function ScopeFields({ thingId, filter }: { thingId?: string; filter?: string }): ReactNode {
  return (
    <Group grow align="start">
      <ThingField label="Only this thing" description="Its id." placeholder="Any" defaultValue={thingId} />
      <TextInput
        name="filter"
        label="Only these (RQL)"
        description='Such as eq(attributes/site,"north")'
        placeholder="Any"
        defaultValue={filter}
        spellCheck={false}
      />
    </Group>
  );
}

function TellingFields({ rule, channels }: { rule?: AlertRule; channels: Channel[] }): ReactNode {
  if (channels.length === 0) return null;
  const labels = Object.fromEntries(channels.map(({ id, name }) => [id, name]));
  const webhooks = channels.filter(({ kind }) => kind === 'webhook');
  const offered = channels.filter(({ id, kind }) => kind !== 'webhook' || rule?.channelIds?.includes(id));
  return (
    <>
      {offered.length > 0 && (
        <Choices
          name="channelIds"
          legend="Tell"
          options={offered.map(({ id }) => id)}
          labels={labels}
          chosen={rule?.channelIds}
        />
      )}
      <Group grow align="end">
        {webhooks.length > 0 && (
          <NativeSelect
            name="webhookId"
            label="Webhook"
            data={[
              { value: '', label: 'None' },
              ...webhooks.map(({ id, name }) => ({ value: id, label: name })),
            ]}
            defaultValue={rule?.webhookId}
          />
        )}
        <TextInput
          name="remindSeconds"
          label="Remind every (s)"
          placeholder="Never"
          {...SECONDS}
          defaultValue={rule?.remindSeconds}
        />
      </Group>
      <Repeated
        name="escalations"
        legend="If nobody acknowledges"
        addLabel="Add an escalation"
        items={rule?.escalations}
      >
        {(prefix, step) => (
          <>
            <TextInput
              name={`${prefix}afterSeconds`}
              label="After (s)"
              {...SECONDS}
              defaultValue={step?.afterSeconds ?? 900}
              required
            />
            <Choices
              name={`${prefix}channelIds`}
              legend="Also tell"
              options={Object.keys(labels)}
              labels={labels}
              chosen={step?.channelIds}
            />
          </>
        )}
      </Repeated>
    </>
  );
}

export function RuleFields({ rule }: { rule?: AlertRule }): ReactNode {
  return (
    <>
      <Group grow>
        <TextInput
          name="name"
          label="Name"
          placeholder="Too windy to fly"
          defaultValue={rule?.name}
          maxLength={120}
          required
          data-autofocus
        />
        <NativeSelect
          name="severity"
          label="Severity"
          data={SEVERITIES.map((value) => ({ value, label: humanize(value) }))}
          defaultValue={rule?.severity}
        />
      </Group>
      <ConditionFields condition={rule?.condition} />
      <ScopeFields thingId={rule?.thingId} filter={rule?.filter} />
      <Loaded query={useGet('/api/fleet/channels')}>
        {({ items }) => <TellingFields rule={rule} channels={items} />}
      </Loaded>
      <Repeated name="actions" legend="When it fires" addLabel="Add an action" items={rule?.actions}>
        {(prefix, action) => <ActionFields prefix={prefix} action={action} />}
      </Repeated>
      <Checkbox name="enabled" label="Enabled" defaultChecked={rule?.enabled ?? true} />
    </>
  );
}

export function ruleOf(fields: Fields): RuleInput {
  return {
    name: fields.text('name'),
    condition: conditionOf(fields),
    thingId: fields.optional('thingId'),
    filter: fields.optional('filter'),
    severity: fields.choice('severity', SEVERITIES),
    webhookId: fields.optional('webhookId'),
    channelIds: fields.all('channelIds'),
    remindSeconds: fields.number('remindSeconds') || undefined,
    escalations: fields.all('escalations').map((prefix) => ({
      afterSeconds: fields.number(`${prefix}afterSeconds`),
      channelIds: fields.all(`${prefix}channelIds`),
    })),
    actions: fields.all('actions').map((prefix) => actionOf(fields, prefix)),
    enabled: fields.checked('enabled'),
  };
}
