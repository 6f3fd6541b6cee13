import type { Job } from '@twinseal/server/api/jobs';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { count } from '../../lib/format.ts';
import { FormButton } from '../../ui/FormDialog.tsx';

const JOB = '/api/fleet/jobs/{jobId}';

const CANCELLING: Record<Job['action']['type'], string> = {
  command: 'Commands that still wait are never sent. Those that were sent go on.',
  desired:
    'Devices that have not answered get their earlier desired value back. The others keep the new one.',
  rotate: 'Devices that have not begun keep their key. An exchange that is under way goes on.',
  revoke: 'Devices that are revoked already stay revoked.',
  place: 'Devices that are moved already stay there.',
  type: 'Devices that have the new type already keep it.',
  import: 'Devices that are registered already stay registered.',
};

export function JobActions({ job }: { job: Job }): ReactNode {
  const { id, may, counts } = job;
  const path = { jobId: id };
  const retriable = count(counts.failed + counts.expired, 'device');
  return (
    <>
      {may.continue && (
        <FormButton
          label="Go on without them"
          title="Go on with the next stage"
          submitLabel="Go on"
          onSubmit={() => send('POST', '/api/fleet/rollouts/{id}/continue', { path: { id } })}
        >
          The devices that hold up this stage stay asked, and rotate when they can.
        </FormButton>
      )}
      {may.retry && (
        <FormButton
          label="Retry the failed"
          title={`Try again on ${retriable}`}
          submitLabel="Retry"
          onSubmit={() => send('POST', `${JOB}/retry`, { path })}
        >
          The job runs again, with your rights, where it failed or was not done.
          {counts.unknown > 0 &&
            ` It leaves out ${count(counts.unknown, 'device')} on which it may have run.`}
        </FormButton>
      )}
      {may.cancel && (
        <FormButton
          label="Cancel the rest"
          title={`Cancel it for ${count(counts.queued + counts.sent, 'device')}`}
          submitLabel="Cancel the rest"
          danger
          onSubmit={() => send('POST', `${JOB}/cancel`, { path })}
        >
          {CANCELLING[job.action.type]}
        </FormButton>
      )}
    </>
  );
}
