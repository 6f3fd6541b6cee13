import { Button, Group } from '@mantine/core';
import { IconMail, IconMessage, IconWebhook } from '@tabler/icons-react';
import type { Channel, NewChannel } from '@twinseal/server/api/channels';
import { type ReactNode, useState } from 'react';
import { send } from '../../lib/api.ts';
import { count, formatNumber } from '../../lib/format.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { Ago } from '../../ui/Ago.tsx';
import { AlsoGoes, listNames } from '../../ui/AlsoGoes.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Feed, FeedItem } from '../../ui/Feed.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { ShownOnce } from '../../ui/ShownOnce.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { ChannelFields, channelOf, KIND_LABELS, settingsOf } from './ChannelFields.tsx';
import { DeliveryLog } from './DeliveryLog.tsx';

const CHANNELS = '/api/fleet/channels';

function Secret({ secret = '' }: NewChannel): ReactNode {
  return (
    <ShownOnce name="the signing secret" secret={secret}>
      The receiver needs it to check that a delivery came from this server.
    </ShownOnce>
  );
}

function Losses({ channel: { id, waiting, deadLetters } }: { channel: Channel }): ReactNode {
  return (
    <Loaded query={useGet('/api/fleet/alert-rules')}>
      {({ items }) => {
        const names = items
          .filter(
            ({ webhookId, channelIds = [], escalations = [] }) =>
              webhookId === id ||
              [...channelIds, ...escalations.flatMap((step) => step.channelIds)].includes(id),
          )
          .map(({ name }) => name);
        const unsent = waiting + deadLetters;
        return (
          <>
            Nothing more is sent here.
            <AlsoGoes
              items={[
                names.length > 0 &&
                  `Messages from the ${names.length === 1 ? 'rule' : 'rules'} ${listNames(names)}`,
                unsent > 0 && `${count(unsent, 'message')} not yet delivered`,
              ]}
            />
          </>
        );
      }}
    </Loaded>
  );
}

function ChannelItem({ channel }: { channel: Channel }): ReactNode {
  const { id, name, kind, origin, to, waiting, deadLetters, lastAttempt, nextAttemptAt } = channel;
  const path = { id };
  const [showsLog, setShowsLog] = useState(false);
  const trial = useAction(() => send('POST', `${CHANNELS}/{id}/test`, { path }));
  const tone = lastAttempt?.delivered ? 'good' : 'bad';
  const icon = kind === 'email' ? IconMail : IconMessage;
  return (
    <FeedItem
      icon={kind === 'webhook' ? IconWebhook : icon}
      tone={lastAttempt ? tone : 'quiet'}
      title={
        <>
          {name} {lastAttempt && <Tag tone={tone} label={lastAttempt.delivered ? 'Delivered' : 'Failing'} />}{' '}
          {deadLetters > 0 && <Tag tone="bad" label={count(deadLetters, 'dead letter')} />}
        </>
      }
      meta={
        <>
          {[kind !== 'webhook' && KIND_LABELS[kind], origin, to?.join(', ')].filter(Boolean).join(' · ')}
          {lastAttempt && (
            <>
              {' '}
              · {lastAttempt.outcome} · <Ago time={lastAttempt.at} />
            </>
          )}
          {waiting > 0 && ` · ${formatNumber(waiting)} waiting`}
          {nextAttemptAt !== null && (
            <>
              , next try <Ago time={nextAttemptAt} />
            </>
          )}
        </>
      }
      action={
        <Group gap="xs">
          <Button size="xs" variant="default" loading={trial.isPending} onClick={() => trial.mutate()}>
            Send a test
          </Button>
          <Button size="xs" variant="default" aria-expanded={showsLog} onClick={() => setShowsLog(!showsLog)}>
            Log
          </Button>
          <FormButton
            {...rowButton('Edit', name)}
            submitLabel="Save"
            onSubmit={(fields) => send('PATCH', `${CHANNELS}/{id}`, { path, body: settingsOf(fields, kind) })}
          >
            <ChannelFields kind={kind} channel={channel} />
          </FormButton>
          <FormButton
            {...rowButton('Delete', name)}
            danger
            onSubmit={() => send('DELETE', `${CHANNELS}/{id}`, { path })}
          >
            <Losses channel={channel} />
          </FormButton>
        </Group>
      }
    >
      {(trial.error || showsLog) && (
        <>
          <ErrorNote error={trial.error} />
          {showsLog && <DeliveryLog channel={channel} />}
        </>
      )}
    </FeedItem>
  );
}

const WORDS = {
  webhook: { title: 'Webhooks', hint: 'For programs. Each delivery is signed, and retried if it fails.' },
  channel: { title: 'Channels', hint: 'For people: mail, Slack, Teams, Telegram and ntfy.' },
};

export function Channels({ noun }: { noun: keyof typeof WORDS }): ReactNode {
  const { title, hint } = WORDS[noun];
  const isWebhook = noun === 'webhook';
  const create = (
    <FormButton
      {...mainButton('Add', `a ${noun}`)}
      onSubmit={(fields) => send('POST', CHANNELS, { body: channelOf(fields) })}
      result={isWebhook ? Secret : undefined}
    >
      <ChannelFields kind={isWebhook ? noun : undefined} />
    </FormButton>
  );
  return (
    <Panel title={title} hint={hint} actions={create} flush>
      <Loaded query={useGet(CHANNELS, { every: 5000 })}>
        {({ items }) => {
          const shown = items.filter(({ kind }) => (kind === 'webhook') === isWebhook);
          return shown.length === 0 ? (
            <Empty icon={isWebhook ? IconWebhook : IconMail} title={`No ${noun}s`}>
              Add one here, then choose it in a rule.
            </Empty>
          ) : (
            <Feed label={title}>
              {shown.map((channel) => (
                <ChannelItem key={channel.id} channel={channel} />
              ))}
            </Feed>
          );
        }}
      </Loaded>
    </Panel>
  );
}
