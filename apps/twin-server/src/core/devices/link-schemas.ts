import { type Static, Type } from 'typebox';
import { display } from '../types/schemas.ts';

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
  ...display,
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
