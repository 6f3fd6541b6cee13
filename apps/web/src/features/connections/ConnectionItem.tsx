import { Button, Group, Stack } from '@mantine/core';
import { IconArrowsExchange, IconLogin2, IconLogout } from '@tabler/icons-react';
import type { ConnectionSummary } from '@twinseal/server/api/connections';
import { type ReactNode, useState } from 'react';
import { RequestError, send } from '../../lib/api.ts';
import { formatElapsed, formatNumber, formatTime, SECOND } from '../../lib/format.ts';
import { useAction } from '../../lib/query.ts';
import { FeedItem } from '../../ui/Feed.tsx';
import { FormButton, rowButton } from '../../ui/FormDialog.tsx';
import { ErrorNote, Note } from '../../ui/Note.tsx';
import { type Look, Tag } from '../../ui/Tag.tsx';
import { ConnectionLog } from './ConnectionLog.tsx';
import { DefinitionFields, typedDefinition } from './DefinitionFields.tsx';
import { DeviceBrokerWarning } from './Notices.tsx';
import { command, putConnection, tryConnection } from './requests.ts';
import { TrialResult } from './Trial.tsx';

const LOOKS: Record<ConnectionSummary['state'], Look> = {
  open: { label: 'Connected', tone: 'good' },
  connecting: { label: 'Connecting', tone: 'calm' },
  failed: { label: 'Failing', tone: 'bad' },
  closed: { label: 'Closed', tone: 'quiet' },
};
const TYPES = { mqtt: 'MQTT', 'mqtt-5': 'MQTT 5', kafka: 'Kafka', 'http-push': 'HTTP' };
const NOTABLE_LAG_MS = 2 * SECOND;
const ROW_BUTTON = { size: 'xs', variant: 'default' };

function trafficOf({ connection, lastHour: { sent, received, failed } }: ConnectionSummary): string {
  const counts = [
    connection.targets.length > 0 && `${formatNumber(sent)} sent`,
    connection.sources.length > 0 && `${formatNumber(received)} received`,
    failed > 0 && `${formatNumber(failed)} failed`,
  ];
  return `${counts.filter(Boolean).join(', ')} in the last hour`;
}

function Troubles({ summary, name }: { summary: ConnectionSummary; name: string }): ReactNode {
  const { connection, state, problem, lostAt } = summary;
  const sends = connection.targets.length > 0;
  const hasBacklog = connection.targets.some(({ topics }) => topics.length > 0);
  const dismiss = useAction(() => command(connection.id, 'connectivity.commands:resetConnectionMetrics'));
  const skip = hasBacklog && (
    <FormButton
      {...rowButton('Skip', `the backlog of ${name}`)}
      label="Skip the backlog"
      danger
      onSubmit={() => command(connection.id, 'twinseal.commands:skipBacklog')}
    >
      The changes that wait are never sent. Twins and history keep them.
    </FormButton>
  );
  return (
    <>
      {problem && (
        <Note tone="bad" title={problem} action={skip}>
          It keeps trying{hasBacklog && ', and then sends what has waited'}.
        </Note>
      )}
      {state === 'closed' && hasBacklog && (
        <Note tone="quiet" title="Changes wait while it is closed" action={skip}>
          That takes room on the disk. Delete a connection that you no longer need.
        </Note>
      )}
      {lostAt && (
        <Note
          tone="warn"
          title="Some changes were never sent"
          action={
            <Button {...ROW_BUTTON} loading={dismiss.isPending} onClick={() => dismiss.mutate()}>
              Dismiss
            </Button>
          }
        >
          The last time was {formatTime(lostAt)}. The receiver refused them, or they waited for longer than
          the server keeps changes; the log says which. History still has the readings.
        </Note>
      )}
      <ErrorNote error={dismiss.error} />
      <DeviceBrokerWarning uri={connection.uri} sends={sends} receives={connection.sources.length > 0} />
    </>
  );
}

export function ConnectionItem({ summary }: { summary: ConnectionSummary }): ReactNode {
  const { connection, state, lagMs, revision } = summary;
  const { id, uri, connectionType, sources, targets } = connection;
  const name = connection.name ?? id;
  const isClosed = state === 'closed';
  const [showsLog, setShowsLog] = useState(false);
  const trial = useAction(() => tryConnection(connection, id));
  const toggle = useAction(() =>
    command(id, `connectivity.commands:${isClosed ? 'open' : 'close'}Connection`),
  );
  // The list shows that failure, and drops it once it is over.
  const couldNotConnect = toggle.error instanceof RequestError && toggle.error.status === 504;
  const oneWay = targets.length > 0 ? IconLogout : IconLogin2;
  return (
    <FeedItem
      icon={targets.length > 0 && sources.length > 0 ? IconArrowsExchange : oneWay}
      tone={LOOKS[state].tone}
      title={
        <>
          {name} <Tag {...LOOKS[state]} />{' '}
          {lagMs >= NOTABLE_LAG_MS && <Tag tone="warn" label={`${formatElapsed(lagMs)} behind`} />}{' '}
          {targets.length > 0 && <Tag tone="quiet" label="Sends plaintext" />}{' '}
          {sources.length > 0 && <Tag tone="quiet" label="Takes unsealed values" />}
        </>
      }
      meta={[TYPES[connectionType], uri, trafficOf(summary)].join(' · ')}
      action={
        <Group gap="xs">
          <Button {...ROW_BUTTON} loading={trial.isPending} onClick={() => trial.mutate()}>
            Test
          </Button>
          <Button {...ROW_BUTTON} aria-expanded={showsLog} onClick={() => setShowsLog(!showsLog)}>
            Log
          </Button>
          <Button
            {...ROW_BUTTON}
            loading={toggle.isPending}
            onClick={() => toggle.mutate(undefined, { onSettled: trial.reset })}
          >
            {isClosed ? 'Open' : 'Close'}
          </Button>
          <FormButton
            {...rowButton('Edit', name)}
            submitLabel="Save"
            onSubmit={async (fields) =>
              putConnection(id, typedDefinition(fields), { 'if-match': `"rev:${fields.text('revision')}"` })
            }
          >
            <EditFields connection={connection} revision={revision} />
          </FormButton>
          <FormButton
            {...rowButton('Delete', name)}
            danger
            onSubmit={() => send('DELETE', '/api/2/connections/{id}', { path: { id } })}
          >
            Nothing more crosses it, and changes that still wait are never sent. Its login is forgotten.
          </FormButton>
        </Group>
      }
    >
      <Stack gap="xs">
        <Troubles summary={summary} name={name} />
        <TrialResult trial={trial} />
        {!couldNotConnect && <ErrorNote error={toggle.error} />}
        {showsLog && <ConnectionLog id={id} />}
      </Stack>
    </FeedItem>
  );
}

/** It keeps the revision that the editing began with, though the list moves on. */
function EditFields({ connection, revision }: Pick<ConnectionSummary, 'connection' | 'revision'>): ReactNode {
  const [began] = useState(revision);
  return (
    <>
      <input type="hidden" name="revision" value={began} />
      <DefinitionFields connection={connection} />
    </>
  );
}
