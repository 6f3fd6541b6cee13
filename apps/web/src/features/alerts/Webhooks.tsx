import { Button, TextInput } from '@mantine/core';
import { IconWebhook } from '@tabler/icons-react';
import type { NewChannel as NewWebhook, Channel as Webhook } from '@twinseal/server/api/channels';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { formatNumber } from '../../lib/format.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Feed, FeedItem } from '../../ui/Feed.tsx';
import { FormButton, mainButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { ShownOnce } from '../../ui/ShownOnce.tsx';
import { Tag } from '../../ui/Tag.tsx';

const WEBHOOKS = '/api/fleet/webhooks';

function add(fields: Fields): Promise<NewWebhook> {
  return send('POST', WEBHOOKS, { body: { name: fields.text('name'), url: fields.text('url') } });
}

function Secret({ secret = '' }: NewWebhook): ReactNode {
  return (
    <ShownOnce name="the signing secret" secret={secret}>
      The receiver needs it to check that a delivery came from this server.
    </ShownOnce>
  );
}

function WebhookItem({
  webhook: { id, name, origin, waiting, dropped, lastAttempt },
}: {
  webhook: Webhook;
}): ReactNode {
  const trial = useAction(() => send('POST', `${WEBHOOKS}/{id}/test`, { path: { id } }));
  const attempt = trial.data && trial.data.at > (lastAttempt?.at ?? 0) ? trial.data : lastAttempt;
  const tone = attempt?.delivered ? 'good' : 'bad';
  return (
    <FeedItem
      icon={IconWebhook}
      tone={attempt ? tone : 'quiet'}
      title={
        <>
          {name} {attempt && <Tag tone={tone} label={attempt.delivered ? 'Delivered' : 'Failing'} />}
        </>
      }
      meta={
        <>
          {origin}
          {attempt && (
            <>
              {' '}
              · {attempt.outcome} · <Ago time={attempt.at} />
            </>
          )}
          {waiting > 0 && ` · ${formatNumber(waiting)} to retry`}
          {dropped > 0 && ` · ${formatNumber(dropped)} given up`}
        </>
      }
      action={
        <>
          <Button size="xs" variant="default" loading={trial.isPending} onClick={() => trial.mutate()}>
            Send a test
          </Button>
          <FormButton
            {...rowButton('Delete', name)}
            danger
            onSubmit={() => send('DELETE', `${WEBHOOKS}/{id}`, { path: { id } })}
          >
            Nothing more is sent to this address.
          </FormButton>
        </>
      }
    >
      {trial.error && <ErrorNote error={trial.error} />}
    </FeedItem>
  );
}

export function Webhooks(): ReactNode {
  const create = (
    <FormButton {...mainButton('Add', 'a webhook')} onSubmit={add} result={Secret}>
      <TextInput
        name="name"
        label="Name"
        placeholder="On-call channel"
        maxLength={120}
        required
        data-autofocus
      />
      <TextInput
        name="url"
        label="Address"
        description="Only its host is shown afterwards, since the rest often holds a token."
        type="url"
        placeholder="https://"
        required
      />
    </FormButton>
  );
  return (
    <Panel title="Webhooks" hint="Each delivery is signed, and retried if it fails." actions={create} flush>
      <Loaded query={useGet(WEBHOOKS, { every: 5000 })}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={IconWebhook} title="No webhooks">
              Add an address here, then choose it in a rule.
            </Empty>
          ) : (
            <Feed label="Webhooks">
              {items.map((webhook) => (
                <WebhookItem key={webhook.id} webhook={webhook} />
              ))}
            </Feed>
          )
        }
      </Loaded>
    </Panel>
  );
}
