import { IconBellPlus } from '@tabler/icons-react';
import type { AlertRule, Condition } from '@twinseal/server/api/alerts';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { formatDuration, humanize, SECOND } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { RuleFields, ruleOf } from './RuleFields.tsx';

const RULES = '/api/fleet/alert-rules';

function describe(condition: Condition): string {
  if (condition.type === 'security')
    return condition.kinds?.length
      ? `An open ${condition.kinds.join(' or ')} event`
      : 'Any open security event';
  const lasting = condition.forSeconds ? ` for ${formatDuration(condition.forSeconds * SECOND)}` : '';
  if (condition.type === 'silence') return `Silent${lasting}`;
  const { feature, property, direction, limit, hysteresis } = condition;
  const back = hysteresis ? `, until it is ${hysteresis} back` : '';
  return `${feature}/${property} ${direction} ${limit}${lasting}${back}`;
}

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
        Its alerts go with it. To pause the rule instead, edit it and untick Enabled.
      </FormButton>
    </>
  );
}

export function Rules(): ReactNode {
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
              { title: 'Fires on', cell: ({ condition }) => describe(condition) },
              {
                title: 'Covers',
                cell: ({ thingId, filter }) => [thingId, filter].filter(Boolean).join(', ') || 'Every thing',
              },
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
