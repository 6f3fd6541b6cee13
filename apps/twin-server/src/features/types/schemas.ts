import { type Static, Type } from 'typebox';
import { OrNull } from '../../base/json/or-null.ts';
import { ThingId } from '../../core/devices/schemas.ts';
import { SettingValue, TypeCommand, TypeContent, TypeId, TypeProperty } from '../../core/types/schemas.ts';

export type { SettingValue, TypeCommand, TypeContent, TypeProperty } from '../../core/types/schemas.ts';

const strict = { additionalProperties: false } as const;

export const Settings = Type.Record(Type.String({ maxLength: 241 }), SettingValue, {
  maxProperties: 200,
  description: 'By feature/property.',
});

/** `POST /api/fleet/types`. With `thingId` or `model`, the properties and commands come from there. */
export const NewType = Type.Object(
  {
    ...Type.Partial(TypeContent).properties,
    id: TypeId,
    thingId: Type.Optional(ThingId),
    model: Type.Optional(Type.Record(Type.String(), Type.Unknown(), { description: 'A W3C Thing Model.' })),
  },
  strict,
);
export type NewType = Static<typeof NewType>;

export const DeviceType = Type.Object({
  id: Type.String(),
  name: Type.String(),
  properties: Type.Array(TypeProperty),
  commands: Type.Array(TypeCommand),
  siteSettings: Type.Record(Type.String(), Settings, { description: 'By site, for those that you may see.' }),
  isSpreading: Type.Boolean({ description: 'Its settings have yet to reach some of its things.' }),
  leftOut: Type.Optional(
    Type.Array(Type.String(), { description: 'What an import could not use, and why.' }),
  ),
});
export type DeviceType = Static<typeof DeviceType>;

export const TypeList = Type.Object({ items: Type.Array(DeviceType) });
export type TypeList = Static<typeof TypeList>;

/** `PUT /api/fleet/devices/{thingId}/type` */
export const TypeChoice = Type.Object({ typeId: OrNull(TypeId) }, strict);
