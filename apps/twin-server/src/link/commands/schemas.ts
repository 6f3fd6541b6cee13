import { type Static, Type } from 'typebox';

export const DEFAULT_TIMEOUT_MS = 30_000;
export const MAX_TIMEOUT_MS = 24 * 60 * 60_000;

export const CommandState = Type.Enum(['queued', 'sent', 'acknowledged', 'failed', 'expired', 'unknown'], {
  description:
    'acknowledged: the device replied with 2xx. failed: it replied with an error, or the command could ' +
    'not be sent. expired: it did not run and never will. unknown: it may have run, and is not sent again.',
});
export type CommandState = Static<typeof CommandState>;

/** `POST /api/fleet/devices/{thingId}/commands` answers 202 with the `CommandView`. */
export const NewCommand = Type.Object(
  {
    subject: Type.String({ minLength: 1, maxLength: 128 }),
    feature: Type.Optional(Type.String({ minLength: 1, maxLength: 256 })),
    payload: Type.Optional(Type.Unknown()),
    timeoutMs: Type.Optional(
      Type.Integer({
        minimum: 1,
        maximum: MAX_TIMEOUT_MS,
        description: 'It never runs later. Default 30 s.',
      }),
    ),
  },
  { additionalProperties: false },
);
export type NewCommand = Static<typeof NewCommand>;

/** `GET /api/fleet/devices/{thingId}/commands/{id}` */
export const CommandView = Type.Object({
  id: Type.String(),
  thingId: Type.String(),
  subject: Type.String(),
  feature: Type.Optional(Type.String()),
  payload: Type.Unknown(),
  by: Type.String(),
  state: CommandState,
  createdAt: Type.Number(),
  deadline: Type.Number(),
  sentAt: Type.Optional(Type.Number()),
  finishedAt: Type.Optional(Type.Number()),
  status: Type.Optional(Type.Integer({ description: "The status in the device's reply, as in HTTP." })),
  reply: Type.Optional(Type.Unknown()),
  reason: Type.Optional(Type.String({ description: 'Why it ended without a reply.' })),
});
export type CommandView = Static<typeof CommandView>;

/** `GET /api/fleet/devices/{thingId}/commands`, newest first. */
export const CommandLog = Type.Object({ items: Type.Array(CommandView) });
export type CommandLog = Static<typeof CommandLog>;
