import { NativeSelect, PasswordInput, TextInput } from '@mantine/core';
import type { Channel, ChannelChange, ChannelInput, ChannelKind } from '@twinseal/server/api/channels';
import { type ReactNode, useState } from 'react';
import { FieldError, type Fields } from '../../lib/form.ts';

export const KIND_LABELS = {
  email: 'E-mail',
  slack: 'Slack',
  teams: 'Microsoft Teams',
  telegram: 'Telegram',
  ntfy: 'ntfy',
};
const FOR_PEOPLE = ['email', 'slack', 'teams', 'telegram', 'ntfy'] as const;

const ADDRESSES: Partial<Record<ChannelKind, string>> = {
  slack: "That of a Slack app's incoming webhook.",
  teams: 'That of a workflow which posts when a webhook request is received.',
  ntfy: "The topic's, such as https://ntfy.sh/my-alerts.",
  webhook: 'It starts with http:// or https://.',
};

/** Without `kind`, the user picks one. With `channel`, a secret that is left empty stays as it is. */
export function ChannelFields({
  kind: given,
  channel,
}: {
  kind?: ChannelKind;
  channel?: Channel;
}): ReactNode {
  const [picked, setPicked] = useState<ChannelKind>('email');
  const kind = given ?? picked;
  const kept = channel && 'Unchanged';
  return (
    <>
      <TextInput
        name="name"
        label="Name"
        placeholder="On call"
        defaultValue={channel?.name}
        maxLength={120}
        required
        data-autofocus
      />
      {given ? (
        <input type="hidden" name="kind" value={given} />
      ) : (
        <NativeSelect
          name="kind"
          label="Kind"
          data={FOR_PEOPLE.map((value) => ({ value, label: KIND_LABELS[value] }))}
          onChange={({ target }) => setPicked(FOR_PEOPLE[target.selectedIndex] ?? 'email')}
        />
      )}
      {kind === 'email' && (
        <TextInput
          name="to"
          label="Recipients"
          description="Up to 50 addresses, with commas."
          placeholder="ada@example.org"
          defaultValue={channel?.to?.join(', ')}
          required
        />
      )}
      {ADDRESSES[kind] && (
        <TextInput
          name="url"
          label="Address"
          description={`${ADDRESSES[kind]} Only its host is shown afterwards, since the rest often holds a token.`}
          type="url"
          placeholder={kept ?? 'https://'}
          required={!channel}
        />
      )}
      {(kind === 'telegram' || kind === 'ntfy') && (
        <PasswordInput
          name="token"
          label="Token"
          description={
            kind === 'ntfy' ? 'Only for a protected topic.' : 'The one that BotFather gave for your bot.'
          }
          placeholder={kept}
          autoComplete="off"
          required={kind === 'telegram' && !channel}
        />
      )}
      {kind === 'telegram' && (
        <TextInput
          name="chatId"
          label="Chat"
          description="Its number, or @name. The bot must be in it."
          defaultValue={channel?.chatId}
          required
        />
      )}
    </>
  );
}

export function settingsOf(fields: Fields, kind: ChannelKind): ChannelChange & { name: string } {
  const to =
    kind === 'email'
      ? fields
          .text('to')
          .split(/[\s,;]+/)
          .filter(Boolean)
      : undefined;
  const wrong = to?.find((address) => !/^[^@<>]+@[^@<>]+$/.test(address));
  if (wrong) throw new FieldError('to', `${wrong} is not an address such as ada@example.org.`);
  const [url, token, chatId] = ['url', 'token', 'chatId'].map((name) => fields.optional(name));
  return { name: fields.text('name'), to, url, token, chatId };
}

export function channelOf(fields: Fields): ChannelInput {
  const kind = fields.choice('kind', ['webhook', ...FOR_PEOPLE]);
  return { kind, ...settingsOf(fields, kind) };
}
