import { Button, Group, Text, TextInput } from '@mantine/core';
import { IconBellCheck, IconBellRinging } from '@tabler/icons-react';
import type { Alert, EndReason } from '@twinseal/server/api/alerts';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { count, formatElapsed, formatExact, formatTime, humanize } from '../../lib/format.ts';
import { useAction } from '../../lib/query.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { FeedItem } from '../../ui/Feed.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { Tag } from '../../ui/Tag.tsx';

const ENDS: Record<EndReason, string> = {
  recovered: 'Resolved',
  withdrawn: 'Withdrawn by later readings',
  'rule-changed': 'Closed: rule changed',
  'rule-paused': 'Closed: rule paused',
  'rule-deleted': 'Closed: rule deleted',
  'out-of-scope': 'Closed: no longer covered',
  'thing-deleted': 'Closed: thing deleted',
};

function Acknowledge({ alert: { firingId, acknowledged, state } }: { alert: Alert }): ReactNode {
  const acknowledge = (note?: string): Promise<unknown> =>
    send('POST', '/api/fleet/alerts/acknowledge', { body: { ids: [firingId], note } });
  const plain = useAction(() => acknowledge());
  return (
    <Group gap="xs">
      {state === 'firing' && !acknowledged && (
        <Button size="xs" variant="default" loading={plain.isPending} onClick={() => plain.mutate()}>
          Acknowledge
        </Button>
      )}
      <FormButton
        label="Add a note"
        title="Acknowledge with a note"
        submitLabel="Save"
        button={{ size: 'xs' }}
        onSubmit={(fields) => acknowledge(fields.text('note'))}
      >
        <TextInput
          name="note"
          label="Note"
          description="What you found or did, in up to 500 characters."
          maxLength={500}
          required
          data-autofocus
        />
      </FormButton>
      <ErrorNote error={plain.error} />
    </Group>
  );
}

export function AlertItem({ alert, named }: { alert: Alert; named: boolean }): ReactNode {
  const { startedAt, resolvedAt, reason, peak, acknowledged, typed, snoozedUntil } = alert;
  const urgency = alert.severity === 'critical' ? 'bad' : 'warn';
  const calm = reason === 'recovered' ? 'good' : 'quiet';
  const tone = reason ? calm : urgency;
  const facts = [
    resolvedAt !== null && `lasted ${formatElapsed(resolvedAt - startedAt)}`,
    alert.message,
    peak !== null && peak !== alert.value && `peak ${formatExact(peak)}`,
    alert.timesFired > 1 && `fired ${count(alert.timesFired, 'time')}`,
    typed && `${typed.by} typed a value in place of the device`,
    snoozedUntil !== null && `snoozed until ${formatTime(snoozedUntil)}`,
    acknowledged && `acknowledged by ${acknowledged.by}${acknowledged.note ? `: ${acknowledged.note}` : ''}`,
  ];
  return (
    <FeedItem
      icon={reason ? IconBellCheck : IconBellRinging}
      tone={tone}
      title={
        <>
          {alert.ruleName} <Tag tone={tone} label={reason ? ENDS[reason] : humanize(alert.severity)} />{' '}
          {alert.late && <Tag tone="quiet" label="Late" />}
        </>
      }
      meta={
        <>
          {named && alert.thingId && (
            <>
              <DeviceLink thingId={alert.thingId} /> ·{' '}
            </>
          )}
          began <Ago time={startedAt} /> · {facts.filter(Boolean).join(' · ')}
          {alert.actions.map(({ at, summary, error }) => (
            <Text key={`${at}/${summary}`} inherit c={error ? 'var(--bad)' : undefined}>
              {error ? `Not done: ${summary}. ${error}` : `Done: ${summary}`}
            </Text>
          ))}
        </>
      }
      action={alert.mayAcknowledge && !acknowledged?.note && <Acknowledge alert={alert} />}
    />
  );
}
