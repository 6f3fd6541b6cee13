import { type Static, Type } from 'typebox';

const strict = { additionalProperties: false } as const;

export const TypeId = Type.String({
  pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$',
  description: 'Up to 64 letters, digits and _ . -, starting with a letter or digit.',
});

const Words = Type.String({ minLength: 1, maxLength: 120 });
const ValueType = Type.Enum(['number', 'boolean', 'string']);

export const SettingValue = Type.Union([Type.Number(), Type.Boolean(), Type.String({ maxLength: 256 })]);
export type SettingValue = Static<typeof SettingValue>;

const name = {
  feature: Type.String({ maxLength: 120, pattern: '^[^/]+$', description: 'A name without a slash.' }),
  property: Type.String({
    maxLength: 120,
    pattern: '^[^/]+(/[^/]+){0,7}$',
    description: 'A name, or a path such as wind/speed.',
  }),
};

/** What a type can say of a property beyond what a device can declare. */
export const display = {
  precision: Type.Optional(Type.Integer({ minimum: 0, maximum: 9, description: 'The decimals to show.' })),
  words: Type.Optional(
    Type.Record(Type.String({ maxLength: 120 }), Words, {
      maxProperties: 32,
      description: 'What to show for a value, as in {"true": "Open", "false": "Closed"}.',
    }),
  ),
};

export const TypeProperty = Type.Object(
  {
    ...name,
    type: ValueType,
    label: Type.Optional(Words),
    unit: Type.Optional(Words),
    min: Type.Optional(Type.Number()),
    max: Type.Optional(Type.Number()),
    writable: Type.Optional(Type.Boolean({ description: 'A setting: it is set through its desired value.' })),
    default: Type.Optional(SettingValue),
    ...display,
  },
  strict,
);
export type TypeProperty = Static<typeof TypeProperty>;

export const TypeCommand = Type.Object(
  {
    command: Words,
    label: Type.Optional(Words),
    parameters: Type.Optional(Type.Record(Type.String({ maxLength: 120 }), ValueType, { maxProperties: 16 })),
    shows: Type.Optional(Type.String({ maxLength: 241 })),
  },
  strict,
);
export type TypeCommand = Static<typeof TypeCommand>;

/** `PUT /api/fleet/types/{id}` */
export const TypeContent = Type.Object(
  {
    name: Words,
    properties: Type.Optional(Type.Array(TypeProperty, { maxItems: 200 })),
    commands: Type.Optional(Type.Array(TypeCommand, { maxItems: 64 })),
  },
  strict,
);
export type TypeContent = Static<typeof TypeContent>;

/** Where a device's desired value comes from. */
export const SettingSource = Type.Object({
  feature: Type.String(),
  property: Type.String(),
  from: Type.Enum(['type', 'site', 'device']),
  name: Type.Optional(Type.String({ description: 'Of the type or the site.' })),
});
export type SettingSource = Static<typeof SettingSource>;
