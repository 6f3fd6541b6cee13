import { Button } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import type { Job } from '@twinseal/server/api/jobs';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { urlOf } from '../../lib/api.ts';
import { saveBundles } from '../../lib/jobs.ts';
import { useAction } from '../../lib/query.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { BundlesNote } from '../../ui/BundlesNote.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';

export function JobBundles({ job }: { job: Job }): ReactNode {
  const [wish, setWish] = useUrlState('save');
  const download = useAction(() =>
    saveBundles(urlOf('GET', '/api/fleet/jobs/{jobId}/bundles', { path: { jobId: job.id } })),
  );
  const isDue = wish === 'bundles' && job.state !== 'running' && job.counts.acknowledged > 0;
  const grantWish = useEffectEvent(() => {
    setWish('');
    download.mutate();
  });
  useEffect(() => {
    if (isDue) grantWish();
  }, [isDue]);
  return (
    <Panel
      title="Key bundles"
      hint="The present ones, for their key holders. Each download goes into the audit log."
    >
      {download.data && <BundlesNote {...download.data} />}
      <ErrorNote error={download.error} />
      <Button
        variant="default"
        mr="auto"
        leftSection={<IconDownload size={16} />}
        loading={download.isPending}
        onClick={() => download.mutate()}
      >
        Download bundles
      </Button>
    </Panel>
  );
}
