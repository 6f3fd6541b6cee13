import { type Static, Type } from 'typebox';

export const EventKind = Type.Enum([
  'duplicate',
  'stale-session',
  'replay',
  'auth-failure',
  'malformed',
  'unknown-device',
  'revoked',
  'outdated-key',
  'clone',
  'denied',
  'lost',
]);
export type EventKind = Static<typeof EventKind>;

/** Everything of one kind that happened to one device. */
export const SecurityEvent = Type.Object({
  id: Type.String(),
  kind: EventKind,
  /** Null for traffic that belongs to no registered device. */
  thingId: Type.Union([Type.String(), Type.Null()]),
  count: Type.Integer(),
  firstAt: Type.Number(),
  lastAt: Type.Number(),
  /** What was wrong with the latest one. */
  detail: Type.String(),
  loud: Type.Boolean(),
  /** A drill caused it on purpose. It is never open. */
  drill: Type.Boolean(),
  /** Loud, and it has happened since it was last acknowledged. */
  open: Type.Boolean(),
  acknowledged: Type.Union([
    Type.Object({ by: Type.String(), at: Type.Number(), count: Type.Integer() }),
    Type.Null(),
  ]),
  title: Type.String(),
  likelyCause: Type.String(),
  nextStep: Type.String(),
  mayAcknowledge: Type.Boolean(),
});
export type SecurityEvent = Static<typeof SecurityEvent>;

/** `GET /api/fleet/events` answers with an `EventPage`, latest first. */
export const EventQuery = Type.Object({
  thingId: Type.Optional(Type.String({ maxLength: 256 })),
  q: Type.Optional(Type.String({ maxLength: 256, description: 'A part of the thing id.' })),
  site: Type.Optional(Type.String({ maxLength: 64, description: 'Only things at this site, or below it.' })),
  kind: Type.Optional(EventKind),
  loud: Type.Optional(Type.Boolean()),
  open: Type.Optional(Type.Boolean()),
  offset: Type.Optional(Type.Integer({ minimum: 0 })),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 500 })),
});
export type EventQuery = Static<typeof EventQuery>;

export const EventPage = Type.Object({
  items: Type.Array(SecurityEvent),
  total: Type.Integer(),
  hidden: Type.Boolean({ description: 'There may be more, which the caller may not see.' }),
});
export type EventPage = Static<typeof EventPage>;

/** `POST /api/fleet/events/acknowledge` answers with `{items}`, the events as they are now. */
export const Acknowledgement = Type.Object(
  { ids: Type.Array(Type.String({ maxLength: 300 }), { minItems: 1, maxItems: 500 }) },
  { additionalProperties: false },
);
export type Acknowledgement = Static<typeof Acknowledgement>;
