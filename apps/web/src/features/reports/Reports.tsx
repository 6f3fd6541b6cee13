import { Button, NativeSelect } from '@mantine/core';
import { IconDownload, IconFileCertificate } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { request, urlOf } from '../../lib/api.ts';
import { saveAnswer } from '../../lib/download.ts';
import type { Fields } from '../../lib/form.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { type PlacedSite, withPaths } from '../../lib/sites.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Empty } from '../../ui/Empty.tsx';
import { Form } from '../../ui/Form.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Columns } from '../../ui/Page.tsx';
import { Panel, Sheet } from '../../ui/Panel.tsx';
import { PeriodFields, periodOf } from '../../ui/PeriodFields.tsx';
import { Schedules } from './Schedules.tsx';
import { Signer } from './Signer.tsx';

function MakeReport({ sites, first }: { sites: PlacedSite[]; first: PlacedSite }): ReactNode {
  const [chosen, choose] = useUrlState('site');
  const { id, timeZone } = sites.find((site) => site.id === chosen) ?? first;
  const download = useAction(async (fields: Fields) => {
    const query = periodOf(fields, timeZone);
    await saveAnswer(await request(urlOf('GET', '/api/fleet/sites/{id}/report', { path: { id }, query })));
  });
  const submit = (
    <Button type="submit" mr="auto" loading={download.isPending} leftSection={<IconDownload size={16} />}>
      Download the report
    </Button>
  );
  return (
    <Panel
      title="Make a report"
      hint="A PDF with charts, daily figures, excursions and gaps, in a signed zip with the data."
    >
      <Form onSubmit={download.mutate} error={download.error} footer={submit}>
        <NativeSelect
          label="Site"
          description={`With the sites below it. Days are those of ${timeZone}.`}
          data={sites.map((site) => ({ value: site.id, label: site.path }))}
          value={id}
          onChange={({ target }) => choose(target.value)}
        />
        <PeriodFields timeZone={timeZone} />
      </Form>
    </Panel>
  );
}

function NoSites(): ReactNode {
  const isAdmin = useRole('admin');
  const add = (
    <Button component={Link} href="/sites">
      Add a site
    </Button>
  );
  return (
    <Sheet>
      <Empty icon={IconFileCertificate} title="A report is about a site" actions={isAdmin && add}>
        {isAdmin ? 'Add one, and move devices to it.' : 'There is none that you may see. Ask an admin.'}
      </Empty>
    </Sheet>
  );
}

export function Reports(): ReactNode {
  return (
    <Loaded query={useGet('/api/fleet/sites')}>
      {({ items }) => {
        const sites = withPaths(items);
        if (!sites[0]) return <NoSites />;
        return (
          <>
            <Columns aside={<Signer />}>
              <MakeReport sites={sites} first={sites[0]} />
            </Columns>
            <Schedules sites={sites} />
          </>
        );
      }}
    </Loaded>
  );
}
