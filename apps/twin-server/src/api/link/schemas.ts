import { type Static, Type } from 'typebox';
import {
  DeclaredCommand,
  DeclaredProperty,
  DesiredRefusal,
  Presence,
} from '../../core/devices/link-schemas.ts';
import { SettingSource } from '../../core/types/schemas.ts';
import { TappedFrame } from '../../link/sealed/schemas.ts';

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
  commandFeatures: Type.Optional(
    Type.Array(Type.String(), {
      description: 'Set if the caller may address commands to these features alone.',
    }),
  ),
  settingSources: Type.Array(SettingSource, { description: 'For a thing with a type.' }),
  desiredRefusals: Type.Array(DesiredRefusal),
});
export type LinkView = Static<typeof LinkView>;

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
