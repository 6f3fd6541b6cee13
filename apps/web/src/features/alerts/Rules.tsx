import { IconBellPlus } from '@tabler/icons-react';
import { describeCondition } from '@twinseal/server/api/alert-words';
import type { AlertRule } from '@twinseal/server/api/alerts';
import type { Channel } from '@twinseal/server/api/channels';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { count, formatDuration, humanize, SECOND } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { listNames } from '../../ui/AlsoGoes.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { RuleFields, ruleOf } from './RuleFields.tsx';

const RULES = '/api/fleet/alert-rules';

function RuleActions({ rule }: { rule: AlertRule }): ReactNode {
  const path = { id: rule.id };
  return (
    <>
      <FormButton
        {...rowButton('Edit', rule.name)}
        submitLabel="Save"
        onSubmit={(fields) => send('PUT', `${RULES}/{id}`, { path, body: ruleOf(fields) })}
      >
        <RuleFields rule={rule} />
      </FormButton>
      <FormButton
        {...rowButton('Delete', rule.name)}
        danger
        onSubmit={() => send('DELETE', `${RULES}/{id}`, { path })}
      >
        Its firing alerts are closed, and those who were told of them hear why. To pause the rule instead,
        edit it and untick Enabled.
      </FormButton>
    </>
  );
}

function consequences({ webhookId, channelIds = [], actions = [] }: AlertRule, channels: Channel[]): string {
  const told = channels
    .filter(({ id }) => id === webhookId || channelIds.includes(id))
    .map(({ name }) => name);
  const parts = [
    told.length > 0 && `Tells ${listNames(told)}`,
    actions.length > 0 && count(actions.length, 'action'),
  ];
  return parts.filter(Boolean).join('; ') || 'Shows here only';
}

export function Rules(): ReactNode {
  const channels = useGet('/api/fleet/channels').data?.items ?? [];
  const add = useRole('operator') && (
    <FormButton
      {...mainButton('Add', 'a rule')}
      onSubmit={(fields) => send('POST', RULES, { body: ruleOf(fields) })}
    >
      <RuleFields />
    </FormButton>
  );
  return (
    <Panel title="Rules" hint="A rule watches only what its author may read." actions={add} flush>
      <Loaded query={useGet(RULES)}>
        {({ items }) => (
          <DataTable
            label="Rules"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <Empty icon={IconBellPlus} title="No rules yet">
                An operator can add one, such as wind above 12 m/s for a minute.
              </Empty>
            }
            columns={[
              { title: 'Name', cell: ({ name }) => <b>{name}</b> },
              {
                title: 'Fires on',
                cell: ({ condition }) =>
                  describeCondition(condition, (seconds) => formatDuration(seconds * SECOND)),
              },
              {
                title: 'Covers',
                cell: ({ thingId, filter }) => [thingId, filter].filter(Boolean).join(', ') || 'Every thing',
              },
              { title: 'Then', cell: (rule) => consequences(rule, channels) },
              {
                title: 'Severity',
                cell: ({ enabled, severity }) =>
                  enabled ? (
                    <Tag tone={severity === 'critical' ? 'bad' : 'warn'} label={humanize(severity)} />
                  ) : (
                    <Tag tone="quiet" label="Paused" />
                  ),
              },
              { title: '', cell: (rule) => rule.mayEdit && <RuleActions rule={rule} /> },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
