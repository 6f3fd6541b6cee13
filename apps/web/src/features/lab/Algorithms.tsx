import type { LabAlgorithm, LabReport } from '@twinseal/server/api/lab';
import type { ReactNode } from 'react';
import { DataTable } from '../../ui/DataTable.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Name } from './Figures.tsx';

const KINDS: Record<LabAlgorithm['kind'], string> = {
  baseline: 'Baseline',
  aead: 'Authenticated encryption',
  cipher: 'Encryption only',
  hash: 'Hash',
  signature: 'Signature',
  agreement: 'Key agreement',
};

export function Algorithms({ report }: { report: LabReport }): ReactNode {
  return (
    <Panel
      title="What is compared"
      hint="Each must give its published answers on a target before its figures count there. Tuning can matter more than the choice of cipher."
      flush
    >
      <DataTable
        label="Algorithms"
        rows={report.algorithms}
        rowKey={({ id }) => id}
        columns={[
          { title: 'Algorithm', cell: (algorithm) => <Name algorithm={algorithm} /> },
          { title: 'Kind', cell: ({ kind }) => KINDS[kind] },
          { title: 'Standard', tight: true, cell: ({ standard }) => standard },
          { title: 'Tuning', cell: ({ tuning }) => tuning },
        ]}
      />
    </Panel>
  );
}
