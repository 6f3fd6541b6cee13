import { NativeSelect, TextInput } from '@mantine/core';
import { IconBellZ } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { DAY, formatDuration, HOUR, MINUTE, SECOND } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { ScopeFields } from './RuleFields.tsx';

const SNOOZES = '/api/fleet/snoozes';
const LENGTHS = [15 * MINUTE, HOUR, 4 * HOUR, DAY, 7 * DAY];

function add(fields: Fields): Promise<unknown> {
  const [ruleId, thingId, filter, note] = ['ruleId', 'thingId', 'filter', 'note'].map((name) =>
    fields.optional(name),
  );
  return send('POST', SNOOZES, {
    body: { ruleId, thingId, filter, note, forSeconds: fields.number('forSeconds') },
  });
}

export function Snoozes(): ReactNode {
  const rules = useGet('/api/fleet/alert-rules').data?.items ?? [];
  const mayChange = useRole('operator');
  const create = mayChange && (
    <FormButton {...mainButton('Add', 'a snooze')} onSubmit={add}>
      <NativeSelect
        name="forSeconds"
        label="For"
        data={LENGTHS.map((ms) => ({ value: String(ms / SECOND), label: formatDuration(ms) }))}
        defaultValue={HOUR / SECOND}
        data-autofocus
      />
      <NativeSelect
        name="ruleId"
        label="Rule"
        data={[
          { value: '', label: 'Every rule' },
          ...rules.map(({ id, name }) => ({ value: id, label: name })),
        ]}
      />
      <ScopeFields />
      <TextInput name="note" label="Note" placeholder="Defrosting" maxLength={500} />
    </FormButton>
  );
  return (
    <Panel
      title="Snoozes"
      hint="Alerts are still kept, but nobody is told and no action runs."
      actions={create}
      flush
    >
      <Loaded query={useGet(SNOOZES, { every: 5000 })}>
        {({ items }) => (
          <DataTable
            label="Snoozes"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <Empty icon={IconBellZ} title="Nothing is snoozed">
                An operator can add a snooze before maintenance.
              </Empty>
            }
            columns={[
              { title: 'Ends', cell: ({ until }) => <Ago time={until} />, tight: true },
              {
                title: 'Rule',
                cell: ({ ruleId }) =>
                  ruleId ? (rules.find(({ id }) => id === ruleId)?.name ?? 'One rule') : 'Every rule',
              },
              {
                title: 'Covers',
                cell: ({ thingId, filter }) => [thingId, filter].filter(Boolean).join(', ') || 'Every thing',
              },
              { title: 'By', cell: ({ by, note }) => (note ? `${by}: ${note}` : by) },
              {
                title: '',
                cell: ({ id }) =>
                  mayChange && (
                    <FormButton
                      {...rowButton('End', 'the snooze')}
                      onSubmit={() => send('DELETE', `${SNOOZES}/{id}`, { path: { id } })}
                    >
                      Alerts that are still firing are sent now.
                    </FormButton>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
