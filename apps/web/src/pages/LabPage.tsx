import type { ReactNode } from 'react';
import { Results } from '../features/lab/Results.tsx';
import { RunProgress, StartRun } from '../features/lab/Run.tsx';
import { useLabStatus } from '../features/lab/report.ts';
import { useRole } from '../lib/session.ts';
import { Loaded } from '../ui/Loaded.tsx';
import { Page } from '../ui/Page.tsx';

export default function LabPage(): ReactNode {
  const status = useLabStatus();
  const mayStart = useRole('admin') && status.data?.run?.state !== 'running';
  return (
    <Page
      title="Cipher lab"
      lead="Which cipher suits your device. A device's link offers only Ascon-AEAD128 and AES-128-GCM."
      actions={mayStart && <StartRun />}
    >
      <Loaded query={status}>
        {({ run, hasOwnReport }) => (
          <>
            {run && <RunProgress run={run} />}
            <Results hasOwnReport={hasOwnReport} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
