import { Button, Checkbox, Group, NativeSelect, SimpleGrid } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { FigureName } from '@twinseal/server/api/series';
import type { ReactNode } from 'react';
import { request, send, urlOf } from '../../lib/api.ts';
import { saveAnswer } from '../../lib/download.ts';
import { FieldError, type Fields } from '../../lib/form.ts';
import { useAction } from '../../lib/query.ts';
import { useChosenSite, useSites } from '../../lib/sites.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Form } from '../../ui/Form.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { PeriodFields, periodOf } from '../../ui/PeriodFields.tsx';
import { PropertyFields } from '../../ui/PropertyFields.tsx';
import { SiteFilter } from '../../ui/SiteSelect.tsx';
import { TypeFilter } from '../../ui/TypeSelect.tsx';

const HISTORY = '/api/fleet/history';
const STEPS = { day: 'Day', hour: 'Hour', '15-minutes': 'Quarter of an hour', month: 'Month' };
const FIGURES: Record<FigureName, string> = {
  min: 'Minimum',
  mean: 'Mean',
  max: 'Maximum',
  last: 'Last',
  increase: 'Increase of a counter',
};

export function Export(): ReactNode {
  const among = { site: useChosenSite(), type: useUrlState('type')[0] || undefined };
  const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const timeZone = useSites().find(({ id }) => id === among.site)?.timeZone ?? ownZone;
  const download = useAction(async (fields: Fields) => {
    const { from, to } = periodOf(fields, timeZone);
    const figures = fields.all('figures') as FigureName[];
    if (figures.length === 0) throw new Error('Choose at least one figure.');
    const chosen = { ...among, properties: [`${fields.text('feature')}/${fields.text('property')}`] };
    const { series } = await send('GET', HISTORY, { query: { ...chosen, from, to: from, limit: 1 } });
    if (series.length === 0) throw new FieldError('property', 'None of these devices has it.');
    const step = fields.choice('step', ['day', 'hour', '15-minutes', 'month']);
    const notes = fields.checked('notes');
    const query = { ...chosen, from, to: to - 1, step, timeZone, figures, origins: notes, gaps: notes };
    await saveAnswer(await request(urlOf('GET', HISTORY, { query: { ...query, format: 'csv' } })));
  });
  const submit = (
    <Button type="submit" mr="auto" loading={download.isPending} leftSection={<IconDownload size={16} />}>
      Download CSV
    </Button>
  );
  return (
    <Panel
      title="One property of many devices"
      hint={`A column for each device and figure. Days are those of ${timeZone}.`}
    >
      <Form onSubmit={download.mutate} error={download.error} footer={submit}>
        <Group gap="xs">
          <SiteFilter />
          <TypeFilter />
        </Group>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <PropertyFields among={among} />
        </SimpleGrid>
        <PeriodFields timeZone={timeZone} />
        <NativeSelect
          name="step"
          label="A row for each"
          maw="16rem"
          data={Object.entries(STEPS).map(([value, label]) => ({ value, label }))}
        />
        <Checkbox.Group label="Figures" defaultValue={['min', 'mean', 'max']}>
          <Group mt={6}>
            {Object.entries(FIGURES).map(([value, label]) => (
              <Checkbox key={value} name="figures" value={value} label={label} />
            ))}
          </Group>
        </Checkbox.Group>
        <Checkbox name="notes" label="Add columns for origins and gaps" />
      </Form>
    </Panel>
  );
}
