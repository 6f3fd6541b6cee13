import { type Static, Type } from 'typebox';

export const Presence = Type.Enum(['never-seen', 'online', 'asleep', 'offline']);
export type Presence = Static<typeof Presence>;

const ValueType = Type.Enum(['number', 'boolean', 'string']);

export const DeclaredProperty = Type.Object({
  feature: Type.String(),
  property: Type.String(),
  type: ValueType,
  label: Type.Optional(Type.String()),
  unit: Type.Optional(Type.String()),
  min: Type.Optional(Type.Number()),
  max: Type.Optional(Type.Number()),
  writable: Type.Boolean({ description: 'Set through its desired value.' }),
});
export type DeclaredProperty = Static<typeof DeclaredProperty>;

export const DeclaredCommand = Type.Object({
  command: Type.String(),
  label: Type.Optional(Type.String()),
  parameters: Type.Record(Type.String(), ValueType),
  shows: Type.Optional(Type.String({ description: 'The feature/property that reports its effect.' })),
});
export type DeclaredCommand = Static<typeof DeclaredCommand>;

export const DesiredRefusal = Type.Object({
  feature: Type.String(),
  property: Type.String(),
  reason: Type.String(),
});
export type DesiredRefusal = Static<typeof DesiredRefusal>;

/** `GET /api/fleet/devices/{thingId}/link`. It lists only what the caller may read or send. */
export const LinkView = Type.Object({
  presence: Presence,
  lastSeen: Type.Optional(Type.Number()),
  sessionAt: Type.Optional(Type.Number({ description: 'When its latest session opened.' })),
  heartbeat: Type.Optional(Type.Number({ description: 'The longest it expects to stay silent, in ms.' })),
  legacy: Type.Boolean({ description: 'It has an entry under /api/fleet/legacy-devices.' }),
  sleeps: Type.Boolean(),
  canRotate: Type.Boolean(),
  canJoinGroups: Type.Boolean(),
  refusedFrames: Type.Number({ description: 'Frames that the device has refused since its boot.' }),
  properties: Type.Array(DeclaredProperty),
  commands: Type.Array(DeclaredCommand),
  desiredRefusals: Type.Array(DesiredRefusal),
});
export type LinkView = Static<typeof LinkView>;

export const TappedFrame = Type.Object({
  id: Type.String(),
  at: Type.Number(),
  direction: Type.Enum(['up', 'down']),
  topic: Type.String(),
  type: Type.String({ description: 'hello, welcome, confirm, hint, data or unknown.' }),
  size: Type.Number(),
  hex: Type.String({ description: 'The bytes as the broker saw them; the first 512 of a longer frame.' }),
  message: Type.Optional(Type.String({ description: 'The kind of message inside, such as reading or ack.' })),
  plaintext: Type.Optional(Type.Unknown({ description: 'The opened message, without its secrets.' })),
  refused: Type.Optional(Type.String({ description: 'The kind of event that it raised.' })),
});
export type TappedFrame = Static<typeof TappedFrame>;

/** `GET /api/fleet/devices/{thingId}/frames`, newest first. Frames are kept only while someone polls. */
export const TappedFrames = Type.Object({ items: Type.Array(TappedFrame) });
export type TappedFrames = Static<typeof TappedFrames>;

/** `GET /api/fleet/broker`. The counts show only to those with a role for the whole fleet. */
export const BrokerView = Type.Object({
  kind: Type.Enum(['embedded', 'outside']),
  connected: Type.Boolean(),
  clients: Type.Optional(Type.Number({ description: 'Open connections; embedded broker only.' })),
  sessions: Type.Optional(Type.Number({ description: 'Sealed sessions on this server.' })),
});
export type BrokerView = Static<typeof BrokerView>;
