import { Anchor, Button, Group, Stack, Text } from '@mantine/core';
import type { FirmwareRollout } from '@twinseal/server/api/updates';
import { type ReactNode, useState } from 'react';
import { Link, useParams } from 'wouter';
import { send } from '../../lib/api.ts';
import { count, formatNumber } from '../../lib/format.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote, Note } from '../../ui/Note.tsx';
import { Page } from '../../ui/Page.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { UrlSelect } from '../../ui/UrlSelect.tsx';
import { ROLLOUT_LOOKS, RolloutProgress, UPDATE_COLUMNS, UPDATE_LOOKS, UPDATE_STATES } from './States.tsx';

const POLL_MS = 2000;
const STATE_OPTIONS = Object.fromEntries(UPDATE_STATES.map((state) => [state, UPDATE_LOOKS[state].label]));

type Action = 'halt' | 'resume' | 'retry' | 'cancel';

function Overview({ rollout }: { rollout: FirmwareRollout }): ReactNode {
  const { id, state, haltReason, stage, stageSizes, nextStageAt, maxFailures, counts } = rollout;
  const post = (action: Action): Promise<unknown> =>
    send('POST', `/api/fleet/firmware/rollouts/{id}/${action}`, { path: { id } });
  const steer = useAction(post);
  const offer = (action: Action, label: string): ReactNode => (
    <Button size="xs" variant="default" disabled={steer.isPending} onClick={() => steer.mutate(action)}>
      {label}
    </Button>
  );
  const actions = (
    <>
      {state === 'running' && offer('halt', 'Halt')}
      {state === 'halted' && offer('resume', 'Resume')}
      {(state === 'halted' || state === 'finished') &&
        counts.failed > 0 &&
        offer('retry', 'Try the failed again')}
      {state !== 'finished' && state !== 'cancelled' && (
        <FormButton
          label="Cancel rollout"
          title="Cancel this rollout"
          submitLabel="Cancel rollout"
          button={{ size: 'xs' }}
          danger
          onSubmit={() => post('cancel')}
        >
          {count(counts.waiting + counts.loading, 'device')} will not be updated. Those that have the new
          version keep it.
        </FormButton>
      )}
    </>
  );
  return (
    <Panel title="Progress" actions={useRole('operator') && actions}>
      <Stack>
        <ErrorNote error={steer.error} />
        {state === 'halted' && (
          <Note tone="warn" title="Halted: no device starts or goes on loading">
            {haltReason}
          </Note>
        )}
        <RolloutProgress counts={counts} />
        <Facts
          facts={{
            State: <Tag {...ROLLOUT_LOOKS[state]} />,
            Stage: `${stage} of ${stageSizes.length}`,
            'Devices in each stage': stageSizes.map((size) => formatNumber(size)).join(' · '),
            'Next stage': nextStageAt === null ? undefined : <Ago time={nextStageAt} />,
            'Failures allowed': formatNumber(maxFailures),
            Started: (
              <>
                <Ago time={rollout.startedAt} /> by {rollout.by}
              </>
            ),
          }}
        />
      </Stack>
    </Panel>
  );
}

function DeviceList({ id, state }: { id: string; state: string }): ReactNode {
  const [cursors, setCursors] = useState<string[]>([]);
  const query = { state: UPDATE_STATES.find((each) => each === state), cursor: cursors.at(-1), limit: 50 };
  const page = useGet('/api/fleet/firmware/rollouts/{id}/devices', {
    path: { id },
    query,
    every: POLL_MS,
    keepLast: true,
  });
  return (
    <Loaded query={page}>
      {({ items, cursor }) => (
        <>
          <DataTable
            label="Devices of the rollout"
            rows={items.toSorted((a, b) => a.stage - b.stage || a.thingId.localeCompare(b.thingId))}
            rowKey={({ thingId }) => thingId}
            empty={
              <Text size="sm" c="dimmed" p="md" pt={0}>
                No device that you may see {state ? 'is in this state' : 'is on this page'}.
              </Text>
            }
            columns={[
              { title: 'Device', cell: ({ thingId }) => <DeviceLink thingId={thingId} tab="firmware" /> },
              { title: 'Stage', cell: ({ stage }) => stage || '—' },
              ...UPDATE_COLUMNS,
            ]}
          />
          {(cursor || cursors.length > 0) && (
            <Group p="sm" gap="xs" justify="flex-end">
              <Button
                size="xs"
                variant="default"
                disabled={cursors.length === 0}
                onClick={() => setCursors(cursors.slice(0, -1))}
              >
                Previous
              </Button>
              <Button
                size="xs"
                variant="default"
                disabled={!cursor || page.isPlaceholderData}
                onClick={() => setCursors([...cursors, cursor ?? ''])}
              >
                Next
              </Button>
            </Group>
          )}
        </>
      )}
    </Loaded>
  );
}

export default function RolloutPage(): ReactNode {
  const { id = '' } = useParams();
  const [state] = useUrlState('state');
  const rollout = useGet('/api/fleet/firmware/rollouts/{id}', { path: { id }, every: POLL_MS });
  const back = (
    <Anchor component={Link} href="/firmware">
      Firmware
    </Anchor>
  );
  return (
    <Page title={rollout.data ? `Rollout of ${rollout.data.version}` : 'Rollout'} above={back}>
      <Loaded query={rollout}>
        {(found) => (
          <>
            <Overview rollout={found} />
            <Panel
              title="Devices"
              actions={
                <UrlSelect
                  parameter="state"
                  label="State"
                  size="xs"
                  options={{ '': 'Any state', ...STATE_OPTIONS }}
                />
              }
              flush
            >
              <DeviceList key={state} id={id} state={state} />
            </Panel>
          </>
        )}
      </Loaded>
    </Page>
  );
}
