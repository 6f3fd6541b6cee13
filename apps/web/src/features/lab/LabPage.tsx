import type { ReactNode } from 'react';
import { useRole } from '../../lib/session.ts';
import { Loaded } from '../../ui/Loaded.tsx';
import { Page } from '../../ui/Page.tsx';
import { Results } from './Results.tsx';
import { RunProgress, StartRun } from './Run.tsx';
import { useLabStatus } from './report.ts';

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
