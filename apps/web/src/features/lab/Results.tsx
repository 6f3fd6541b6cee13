import { Button, Group, NativeSelect, Text } from '@mantine/core';
import type { LabReport } from '@twinseal/server/api/lab';
import type { ReactNode } from 'react';
import { useParams, useSearch } from 'wouter';
import { urlOf } from '../../lib/api.ts';
import { formatTime } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Loaded } from '../../ui/Loaded.tsx';
import { Note } from '../../ui/Note.tsx';
import { TabLinks } from '../../ui/TabLinks.tsx';
import { Algorithms } from './Algorithms.tsx';
import { Energy } from './Energy.tsx';
import { Memory } from './Memory.tsx';
import { RoundTrips } from './RoundTrips.tsx';
import { REPORT, useQuestions } from './report.ts';
import { Speed } from './Speed.tsx';

const SOURCES = [
  { id: 'own', name: 'Your last run' },
  { id: 'project', name: "The project's" },
];

interface ChooseProps {
  label: string;
  parameter: string;
  value: string;
  options: { id: string; name: string }[];
}

function Choose({ label, parameter, value, options }: ChooseProps): ReactNode {
  const [, setValue] = useUrlState(parameter);
  const data = options.map(({ id, name }) => ({ value: id, label: name }));
  return (
    <NativeSelect
      label={label}
      data={data}
      value={value}
      onChange={({ target }) => setValue(target.value)}
      maw="100%"
    />
  );
}

function Report({ report, children }: { report: LabReport; children: ReactNode }): ReactNode {
  const { tab = '' } = useParams();
  const [search, [targetId], [sizeText]] = [useSearch(), useUrlState('target'), useUrlState('size')];
  const { targets, sizes, algorithms, against = '' } = report;
  const target =
    targets.find(({ id }) => id === targetId) ?? targets.find(({ skipped }) => !skipped) ?? targets[0];
  const size = sizes.find((one) => String(one) === sizeText) ?? sizes.find((one) => one >= 16) ?? sizes[0];
  if (!target || !size) return null;
  const view = { report, target, size };
  const skipped = target.skipped && (
    <Note tone="warn" title={`${target.name} was skipped.`}>
      {target.skipped}
    </Note>
  );
  const [byTarget, bySize] = [['', 'memory'].includes(tab), ['', 'round-trip'].includes(tab)];
  const sizeOptions = sizes.map((one) => ({ id: String(one), name: `${one} B` }));
  return (
    <>
      <Group align="flex-end" gap="sm">
        {byTarget && <Choose label="Target" parameter="target" value={target.id} options={targets} />}
        {bySize && <Choose label="Payload" parameter="size" value={String(size)} options={sizeOptions} />}
        {bySize && <Choose label="Compare with" parameter="against" value={against} options={algorithms} />}
        {children}
      </Group>
      <TabLinks
        label="Cipher lab"
        base="/lab"
        search={search}
        current={tab}
        tabs={[
          { slug: '', label: 'Speed', content: skipped || <Speed {...view} /> },
          { slug: 'memory', label: 'Memory', content: skipped || <Memory {...view} /> },
          { slug: 'round-trip', label: 'Round trip', content: <RoundTrips {...view} /> },
          { slug: 'algorithms', label: 'Algorithms', content: <Algorithms report={report} /> },
        ]}
      />
    </>
  );
}

function Download({ format, url }: { format: string; url: string }): ReactNode {
  return (
    <Button component="a" variant="default" href={url} download={`cipher-lab.${format.toLowerCase()}`}>
      {format}
    </Button>
  );
}

export function Results({ hasOwnReport }: { hasOwnReport: boolean }): ReactNode {
  const [chosen] = useUrlState('source', 'own');
  const source = hasOwnReport && chosen === 'own' ? 'own' : 'project';
  const asked = { path: { source }, query: useQuestions() } as const;
  const query = useGet(REPORT, { ...asked, keepLast: true });
  return (
    <Loaded query={query}>
      {(report) => (
        <>
          <Text size="sm">
            <b>{source === 'own' ? 'Your results' : "The project's results"}</b>, measured{' '}
            {formatTime(report.targets[0]?.measuredAt ?? 0)}.
          </Text>
          <Report report={report}>
            {hasOwnReport && <Choose label="Results" parameter="source" value={source} options={SOURCES} />}
            <Group gap="xs" ml="auto">
              <Energy power={report.power} />
              <Download format="JSON" url={urlOf('GET', REPORT, asked)} />
              <Download
                format="CSV"
                url={urlOf('GET', REPORT, { ...asked, query: { ...asked.query, format: 'csv' } })}
              />
            </Group>
          </Report>
        </>
      )}
    </Loaded>
  );
}
