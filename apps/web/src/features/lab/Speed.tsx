import type { LabMessage } from '@twinseal/server/api/lab';
import type { ReactNode } from 'react';
import { formatMeasure } from '../../lib/format.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { EnergyAssumptions } from './Energy.tsx';
import { Bar, Mean, Name, Ratio, Reason } from './Figures.tsx';
import { resultsOn, type Tried, type View } from './report.ts';

type Row = Tried & Partial<LabMessage>;

const ESTIMATES: Column<Row>[] = [
  { title: 'nWh (est.)', tight: true, cell: (row) => formatMeasure(row.estimatedNanowattHours) },
  { title: 'Battery days (est.)', tight: true, cell: (row) => formatMeasure(row.estimatedBatteryDays) },
];

function columnsFor(rows: Row[], { report, target }: View, [seal, open]: [string, string]): Column<Row>[] {
  const most = Math.max(...rows.map((row) => row.seal?.mean ?? 0));
  return [
    { title: 'Algorithm', cell: ({ about }) => <Name algorithm={about} /> },
    {
      title: seal,
      tight: true,
      cell: (row) => (row.seal ? <Bar figure={row.seal} most={most} /> : <Reason result={row} />),
    },
    { title: open, tight: true, cell: (row) => <Mean figure={row.open} /> },
    { title: 'Per byte', tight: true, cell: (row) => formatMeasure(row.perByte) },
    {
      title: target.emulated ? 'MB/s (est.)' : 'MB/s',
      tight: true,
      cell: ({ bytesPerSecond }) => formatMeasure(bytesPerSecond && bytesPerSecond / 1e6),
    },
    {
      title: 'Ratio',
      tight: true,
      cell: (row) => <Ratio comparison={row.comparison} />,
    },
    ...(report.power ? ESTIMATES : []),
  ];
}

function legendOf({ target: { emulated, unit, hertz } }: View): string {
  if (!emulated) return "± is the 95% confidence interval, and p is from Welch's t-test.";
  const optimism = unit === 'instructions' ? ' and one cycle an instruction, which is optimistic' : '';
  return `Estimates assume ${hertz / 1e6} MHz${optimism}.`;
}

export function Speed(view: View): ReactNode {
  const { report, target, size } = view;
  const rows = resultsOn(report, target.id).map(
    (result): Row => ({ ...result, ...result.messages.find((message) => message.size === size) }),
  );
  // Public-key work is a thousand times slower, and would flatten the other bars.
  const slow = rows.filter(({ about }) => about.kind === 'signature' || about.kind === 'agreement');
  const fast = rows.filter((row) => !slow.includes(row));
  const table = (label: string, some: Row[], verbs: [string, string]): ReactNode => (
    <DataTable
      label={label}
      rows={some}
      rowKey={(row) => row.algorithm}
      columns={columnsFor(some, view, verbs)}
    />
  );
  return (
    <>
      {report.power && <EnergyAssumptions power={report.power} />}
      <Panel
        title={`${size} B with ${report.associatedSize} B of associated data, in ${target.unit}`}
        hint={`${target.method} ${legendOf(view)}`}
        flush
      >
        {table('Ciphers and hashes', fast, ['Seal or hash', 'Open'])}
      </Panel>
      {slow.length > 0 && (
        <Panel title={`Public keys, in ${target.unit}`} flush>
          {table('Public keys', slow, ['Sign or agree', 'Verify'])}
        </Panel>
      )}
    </>
  );
}
