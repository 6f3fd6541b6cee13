import { type Static, Type } from 'typebox';
import { LegacyVariant } from '../../core/devices/schemas.ts';

const Hex16 = (description: string) => Type.String({ pattern: '^[0-9A-Fa-f]{32}$', description });
const Topic = (description: string) => Type.String({ minLength: 1, maxLength: 128, description });

/** `POST /api/fleet/legacy-devices` answers 201 with an `ImportedLegacyDevice`. */
export const NewLegacyDevice = Type.Object(
  {
    thingId: Type.String({ maxLength: 256, description: 'The `tid` that the device sends.' }),
    key: Hex16('The key in its firmware.'),
    variant: Type.Optional(LegacyVariant),
    fixedNonce: Type.Optional(
      Hex16('The nonce in its firmware. Leave it out if each message has a `nonce`.'),
    ),
    feature: Type.Optional(
      Type.String({
        maxLength: 256,
        description: 'Takes the plain values of a message; `sensor` unless given.',
      }),
    ),
    mapping: Type.Optional(
      Type.Record(Type.String(), Type.String({ maxLength: 512 }), {
        maxProperties: 64,
        description: 'Fields that go elsewhere, such as {"t": "climate/temperature"}.',
      }),
    ),
    topic: Type.Optional(Topic('Where it publishes; PREFIX/legacy/up unless an admin gives another.')),
    commandTopic: Type.Optional(Topic('Where it listens; PREFIX/legacy/down unless an admin gives another.')),
  },
  { additionalProperties: false },
);
export type NewLegacyDevice = Static<typeof NewLegacyDevice>;

/** `GET /api/fleet/legacy-devices/{thingId}`; 404 for any other thing. `DELETE` erases the key and keeps the twin. */
export const LegacyDevice = Type.Object({
  thingId: Type.String(),
  variant: LegacyVariant,
  nonces: Type.Enum(['fixed', 'per-message']),
  feature: Type.String(),
  mapping: Type.Record(Type.String(), Type.String()),
  topic: Type.String(),
  commandTopic: Type.Optional(
    Type.String({ description: 'Absent with a fixed nonce, which rules commands out.' }),
  ),
  importedAt: Type.Number(),
  warnings: Type.Array(Type.String(), {
    description: 'What this device does not get. Show them on its page.',
  }),
});
export type LegacyDevice = Static<typeof LegacyDevice>;

export const ImportedLegacyDevice = Type.Object({
  ...LegacyDevice.properties,
  login: Type.Optional(
    Type.Object(
      { url: Type.String(), username: Type.String(), password: Type.String() },
      { description: 'For the embedded broker. The password is shown this once.' },
    ),
  ),
});
export type ImportedLegacyDevice = Static<typeof ImportedLegacyDevice>;

/** `GET /api/fleet/legacy-devices` */
export const LegacyDeviceList = Type.Object({ items: Type.Array(LegacyDevice) });
export type LegacyDeviceList = Static<typeof LegacyDeviceList>;
