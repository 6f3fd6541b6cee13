import { Anchor, Button, Group, Progress, Stack, TextInput } from '@mantine/core';
import { IconRefresh } from '@tabler/icons-react';
import type { NewRollout, Rollout } from '@twinseal/server/api/jobs';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { count, formatNumber } from '../../lib/format.ts';
import { jobHref } from '../../lib/jobs.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Feed, FeedItem } from '../../ui/Feed.tsx';
import { FormButton, mainButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote, Note } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { type Look, Tag } from '../../ui/Tag.tsx';

const ROLLOUTS = '/api/fleet/rollouts';

const LOOKS: Record<Rollout['state'], Look> = {
  running: { label: 'Running', tone: 'calm' },
  halted: { label: 'Halted', tone: 'warn' },
  finished: { label: 'Finished', tone: 'good' },
  cancelled: { label: 'Cancelled', tone: 'quiet' },
};

/** The last stage can end with keys that have not changed, which is not a finished rotation. */
function lookOf({ state, total, rotated, waiting }: Rollout): Look {
  if (state !== 'finished' || rotated === total) return LOOKS[state];
  if (waiting > 0) return { label: `Waiting for ${count(waiting, 'device')}`, tone: 'calm' };
  return rotated > 0 ? { label: 'Partly rotated', tone: 'warn' } : { label: 'None rotated', tone: 'bad' };
}

function start(fields: Fields): Promise<unknown> {
  const rollout: NewRollout = {
    select: { q: fields.optional('q'), filter: fields.optional('filter') },
    stageSize: fields.number('stageSize'),
    stageSeconds: fields.number('stageSeconds'),
  };
  return send('POST', ROLLOUTS, { body: rollout });
}

function StartRollout(): ReactNode {
  return (
    <FormButton {...mainButton('Start', 'a rotation')} onSubmit={start}>
      <TextInput
        name="q"
        label="Search words"
        description="As on the fleet page. Leave this and the filter empty for every device."
        data-autofocus
      />
      <TextInput
        name="filter"
        label="RQL filter"
        placeholder='eq(attributes/site,"north")'
        spellCheck={false}
      />
      <Group grow>
        <TextInput
          name="stageSize"
          label="Devices in a stage"
          type="number"
          min={1}
          max={5000}
          defaultValue={100}
          required
        />
        <TextInput
          name="stageSeconds"
          label="Seconds for a stage"
          type="number"
          min={1}
          defaultValue={300}
          required
        />
      </Group>
    </FormButton>
  );
}

function RolloutItem({ rollout }: { rollout: Rollout }): ReactNode {
  const { id, state, total, rotated, waiting, skipped } = rollout;
  const steer = useAction((verb: 'continue' | 'cancel') =>
    send('POST', `${ROLLOUTS}/{id}/${verb}`, { path: { id } }),
  );
  const mayAct = useRole('operator') && (state === 'running' || state === 'halted');
  const buttons = mayAct && (
    <Group gap="xs">
      {state === 'halted' && (
        <Button size="xs" onClick={() => steer.mutate('continue')}>
          Go on without them
        </Button>
      )}
      <Button size="xs" variant="default" onClick={() => steer.mutate('cancel')}>
        Cancel the rest
      </Button>
    </Group>
  );
  return (
    <FeedItem
      icon={IconRefresh}
      tone={lookOf(rollout).tone}
      title={
        <>
          <Anchor component={Link} href={jobHref(rollout.jobId)} inherit>
            {formatNumber(rotated)} of {count(total, 'key')} rotated
          </Anchor>{' '}
          <Tag {...lookOf(rollout)} />
        </>
      }
      meta={
        <>
          Stage {rollout.stage} of {rollout.stages}
          {waiting > 0 && ` · ${formatNumber(waiting)} waiting`}
          {skipped > 0 && ` · ${formatNumber(skipped)} skipped`} · started by {rollout.by}{' '}
          <Ago time={rollout.startedAt} />
        </>
      }
      action={buttons}
    >
      <Stack gap="xs">
        <Progress value={(100 * rotated) / (total || 1)} color="var(--accent)" aria-label="Keys rotated" />
        {state === 'halted' && (
          <Note tone="warn" title="These devices were in reach, but did not rotate in time.">
            <Group gap="0 1rem">
              {rollout.holdingUp.map((thingId) => (
                <DeviceLink key={thingId} thingId={thingId} tab="key" />
              ))}
            </Group>
          </Note>
        )}
        <ErrorNote error={steer.error} />
      </Stack>
    </FeedItem>
  );
}

export function Rollouts(): ReactNode {
  const rollouts = useGet(ROLLOUTS, { every: 1500 });
  return (
    <Panel
      title="Staged rotation"
      hint="A stage begins when the last has finished. A device that fails to rotate halts the rest."
      actions={useRole('operator') && <StartRollout />}
      flush
    >
      <Loaded query={rollouts}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={IconRefresh} title="No fleet rotation yet">
              Start one to change many keys safely. For one device or a schedule, open the device's Key tab.
            </Empty>
          ) : (
            <Feed label="Rotations">
              {items.map((rollout) => (
                <RolloutItem key={rollout.id} rollout={rollout} />
              ))}
            </Feed>
          )
        }
      </Loaded>
    </Panel>
  );
}
