import { Button, NativeSelect } from '@mantine/core';
import { IconTarget } from '@tabler/icons-react';
import type { Drill as DrillRun } from '@twinseal/server/api/drill';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { formatTime } from '../../lib/format.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote, Note } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Frames, Proof } from './Report.tsx';

function Verdict({ drill: { report, failure, by, startedAt } }: { drill: DrillRun }): ReactNode {
  const run = (
    <>
      Run by {by} <Ago time={startedAt} />.
    </>
  );
  if (!report) {
    return (
      <Note tone="warn" title="The drill was interrupted, and proves nothing.">
        {failure} Its device has been removed. {run}
      </Note>
    );
  }
  const { passed, stillWorks } = report;
  return (
    <Note tone={passed ? 'good' : 'bad'} title={passed ? 'Every attack was refused.' : 'The drill failed.'}>
      {stillWorks ? 'The device went on working afterwards.' : 'The device delivered nothing afterwards.'}{' '}
      {run}
    </Note>
  );
}

function Drills({ drills }: { drills: DrillRun[] }): ReactNode {
  const [chosen, choose] = useUrlState('drill');
  const start = useAction(() => {
    choose('');
    return send('POST', '/api/fleet/drill');
  });
  const isRunning = start.isPending || drills.some(({ state }) => state === 'running');
  const ended = drills.filter(({ state }) => state !== 'running');
  const shown = isRunning ? undefined : (ended.find(({ id }) => id === chosen) ?? ended[0]);
  const actions = (
    <>
      {shown && ended.length > 1 && (
        <NativeSelect
          aria-label="Drill to show"
          size="xs"
          value={shown.id}
          onChange={({ target }) => choose(target.value)}
          data={ended.map(({ id, startedAt, state }) => ({
            value: id,
            label: `${formatTime(startedAt)}: ${state}`,
          }))}
        />
      )}
      <Button size="xs" loading={isRunning} onClick={() => start.mutate()}>
        {ended.length > 0 ? 'Run it again' : 'Run the drill'}
      </Button>
    </>
  );
  return (
    <>
      <ErrorNote error={start.error} />
      {shown && <Verdict drill={shown} />}
      <Panel
        title="Security drill"
        hint="Real frames on this server's own broker, against a throwaway simulated device."
        actions={actions}
        flush
      >
        {shown?.report ? (
          <Frames report={shown.report} />
        ) : (
          <Empty icon={IconTarget} title={isRunning ? 'The drill is running' : 'See the seal hold'}>
            It publishes a replayed, an altered, a forged, a reflected and a held-back frame, and shows how
            each was refused. That takes about 11 seconds, raises no alert, and leaves your own devices alone.
          </Empty>
        )}
      </Panel>
      {shown?.report && <Proof report={shown.report} />}
    </>
  );
}

export function Drill(): ReactNode {
  return (
    <Loaded query={useGet('/api/fleet/drills', { every: 1000 })}>
      {({ items }) => <Drills drills={items} />}
    </Loaded>
  );
}
