import { type Static, Type } from 'typebox';
import { Backlog } from '../outbox/schemas.ts';

const strict = { additionalProperties: false } as const;
const Name = Type.String({ minLength: 1, maxLength: 120 });
const Url = Type.String({ maxLength: 2000 });

export const CHANNEL_KINDS = ['email', 'slack', 'teams', 'telegram', 'ntfy', 'webhook'] as const;
export const ChannelKind = Type.Enum(CHANNEL_KINDS);
export type ChannelKind = Static<typeof ChannelKind>;

export const MailAddress = Type.String({
  maxLength: 254,
  pattern: '^[^\\s@,;:<>()\\[\\]"\\\\\\x00-\\x1f]+@[^\\s@,;:<>()\\[\\]"\\\\\\x00-\\x1f]+$',
  description: 'An address such as ada@example.org, without a name.',
});

const settings = {
  to: Type.Optional(Type.Array(MailAddress, { maxItems: 50, description: 'For email: who gets it.' })),
  url: Type.Optional(
    Type.String({ ...Url, description: "The webhook's address, or that of an ntfy topic." }),
  ),
  token: Type.Optional(
    Type.String({
      pattern: '^[\\w:.-]{1,200}$',
      description: "A Telegram bot's token, or an access token for ntfy.",
    }),
  ),
  chatId: Type.Optional(
    Type.String({
      pattern: '^(-?\\d{1,20}|@\\w{1,64})$',
      description: "A Telegram chat's number, or @name.",
    }),
  ),
};

export const ChannelInput = Type.Object({ name: Name, kind: ChannelKind, ...settings }, strict);
export type ChannelInput = Static<typeof ChannelInput>;

/** What is left out stays as it is. */
export const ChannelChange = Type.Object({ name: Type.Optional(Name), ...settings }, strict);
export type ChannelChange = Static<typeof ChannelChange>;

export const WebhookInput = Type.Object({ name: Name, url: Url }, strict);

export const Channel = Type.Object({
  id: Type.String(),
  name: Type.String(),
  kind: ChannelKind,
  origin: Type.Union([Type.String(), Type.Null()], {
    description: 'Scheme, host and port, for admins only. The rest often holds a token, and is never shown.',
  }),
  to: Type.Optional(Type.Array(Type.String(), { description: 'For admins only.' })),
  chatId: Type.Optional(Type.String({ description: 'For admins only.' })),
  ...Backlog.properties,
});
export type Channel = Static<typeof Channel>;

export const NewChannel = Type.Object({
  ...Channel.properties,
  secret: Type.Optional(Type.String({ description: "A webhook's signing secret, shown this once." })),
});
export type NewChannel = Static<typeof NewChannel>;

export const ChannelList = Type.Object({ items: Type.Array(Channel) });
export type ChannelList = Static<typeof ChannelList>;
