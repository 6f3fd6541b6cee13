import type { ReactNode } from 'react';
import { formatMeasure } from '../../lib/format.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Bar, Mean, Name, Reason } from './Figures.tsx';
import { resultsOn, type Tried, type View } from './report.ts';

const HINT =
  'Flash and static RAM are what it adds to an empty program, and are blank for a shared library. The stack is painted before a run at the largest size.';

export function Memory({ report, target }: View): ReactNode {
  const rows = resultsOn(report, target.id);
  const most = Math.max(...rows.map(({ flash = 0 }) => flash));
  const flashOf = (row: Tried): ReactNode =>
    row.skipped || row.failed ? (
      <Reason result={row} />
    ) : (
      row.flash !== undefined && <Bar figure={{ mean: row.flash }} most={most} />
    );
  return (
    <Panel title="Memory in bytes, and key set-up" hint={`${HINT} ${target.method}`} flush>
      <DataTable
        label="Memory"
        rows={rows}
        rowKey={(row) => row.algorithm}
        columns={[
          { title: 'Algorithm', cell: ({ about }) => <Name algorithm={about} /> },
          { title: 'Flash', tight: true, cell: flashOf },
          { title: 'Static RAM', tight: true, cell: (row) => formatMeasure(row.staticRam) },
          { title: 'Peak stack', tight: true, cell: (row) => formatMeasure(row.stack) },
          { title: 'Peak heap', tight: true, cell: (row) => formatMeasure(row.heap) },
          { title: `Key set-up, ${target.unit}`, tight: true, cell: (row) => <Mean figure={row.setUp} /> },
        ]}
      />
    </Panel>
  );
}
