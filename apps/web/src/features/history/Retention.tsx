import { Group, NativeSelect, TextInput } from '@mantine/core';
import type { Keeping, RetentionRule, RetentionRules } from '@twinseal/server/api/history';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { FieldError, type Fields } from '../../lib/form.ts';
import { count } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { useSites } from '../../lib/sites.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Note } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useTypes } from '../../ui/TypeSelect.tsx';

const RULE = '/api/fleet/retention/{of}/{id}';

type Subject = Pick<RetentionRule, 'of' | 'id'>;
/** The last row has no subject, and stands for every other device. */
type Row = Keeping & Partial<RetentionRule>;

const keyOf = ({ of, id }: Partial<Subject>): string => `${of}/${id}`;

function save(path: Subject, fields: Fields): Promise<unknown> {
  const [days, summaryDays] = [fields.number('days'), fields.number('summaryDays') || undefined];
  if (summaryDays !== undefined && summaryDays < days)
    throw new FieldError('summaryDays', 'At least as long as readings.');
  return send('PUT', RULE, { path, body: { days, summaryDays } });
}

function KeepingFields({ rule, usual }: { rule: Keeping; usual: RetentionRules }): ReactNode {
  const days = { type: 'number', min: 1, max: 36_500 };
  return (
    <>
      <TextInput name="days" label="Days to keep readings" defaultValue={rule.days} required {...days} />
      <TextInput
        name="summaryDays"
        label="Days to keep hourly summaries"
        description={`If empty, ${usual.summaryDays}, or as long as the readings.`}
        defaultValue={rule.summaryDays}
        {...days}
      />
      <Note tone="warn" title="What is older is deleted for good, within a day." />
    </>
  );
}

function AddRule({ usual }: { usual: RetentionRules }): ReactNode {
  const all: (Subject & { label: string })[] = [
    ...useSites().map(({ id, path }) => ({ of: 'site' as const, id, label: `Site: ${path}` })),
    ...useTypes().map(({ id, name }) => ({ of: 'type' as const, id, label: `Type: ${name}` })),
  ];
  const free = all.filter((subject) => !usual.items.some((rule) => keyOf(rule) === keyOf(subject)));
  const [first] = free;
  if (!first) return null;
  const add = (fields: Fields): Promise<unknown> =>
    save(free.find((each) => keyOf(each) === fields.text('subject')) ?? first, fields);
  return (
    <FormButton {...mainButton('Add', 'a rule')} onSubmit={add}>
      <NativeSelect
        name="subject"
        label="Devices of"
        data={free.map((each) => ({ value: keyOf(each), label: each.label }))}
      />
      <KeepingFields rule={{ days: usual.days }} usual={usual} />
    </FormButton>
  );
}

function Actions({ rule, usual }: { rule: Row; usual: RetentionRules }): ReactNode {
  const { of, id, name } = rule;
  if (!of || !id) return null;
  const title = `the rule of ${name}`;
  return (
    <Group gap="xs" justify="flex-end" wrap="nowrap">
      <FormButton
        {...rowButton('Edit', title)}
        submitLabel="Save"
        onSubmit={(fields) => save({ of, id }, fields)}
      >
        <KeepingFields rule={rule} usual={usual} />
      </FormButton>
      <FormButton
        {...rowButton('Delete', title)}
        danger
        onSubmit={() => send('DELETE', RULE, { path: { of, id } })}
      >
        Unless another rule covers them, its devices lose for good all readings older than{' '}
        {count(usual.days, 'day')}.
      </FormButton>
    </Group>
  );
}

export function Retention(): ReactNode {
  const [query, isAdmin] = [useGet('/api/fleet/retention'), useRole('admin')];
  const columnsFor = (usual: RetentionRules): Column<Row>[] => [
    {
      title: 'Devices',
      cell: ({ of, name }) =>
        of ? (
          <>
            Of the {of} <bdi>{name}</bdi>
          </>
        ) : usual.items.length > 0 ? (
          'All others'
        ) : (
          'All'
        ),
    },
    { title: 'Readings', cell: ({ days }) => count(days, 'day') },
    {
      title: 'Hourly summaries',
      cell: ({ days, summaryDays }) => count(Math.max(days, summaryDays ?? usual.summaryDays), 'day'),
    },
    { title: '', cell: (rule) => isAdmin && <Actions rule={rule} usual={usual} /> },
  ];
  return (
    <Panel
      title="How long history is kept"
      hint="A site's rule also covers the sites below it. Where a site and a type both have one, the longer counts."
      actions={isAdmin && query.data && <AddRule usual={query.data} />}
      flush
    >
      <Loaded query={query}>
        {(usual) => (
          <DataTable<Row>
            label="Retention"
            rows={[...usual.items, usual]}
            rowKey={keyOf}
            columns={columnsFor(usual)}
          />
        )}
      </Loaded>
    </Panel>
  );
}
