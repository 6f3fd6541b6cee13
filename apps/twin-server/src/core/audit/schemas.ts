import { type Static, Type } from 'typebox';

export const AuditEntry = Type.Object({
  actor: Type.String({ description: 'The policy subject that acted, such as `local:alice`, or `server`.' }),
  action: Type.String({ description: 'Such as `user.create` or `bundle.download`.' }),
  thingId: Type.Optional(Type.String()),
  target: Type.Optional(Type.String({ description: 'What was acted on: a user, a path, a command.' })),
  detail: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
});
export type AuditEntry = Static<typeof AuditEntry>;

export const AuditItem = Type.Object({ id: Type.String(), at: Type.Integer(), ...AuditEntry.properties });
export type AuditItem = Static<typeof AuditItem>;

const Filter = Type.Optional(Type.String({ maxLength: 512 }));

export const AuditQuery = Type.Object({
  actor: Filter,
  action: Type.Optional(
    Type.String({ maxLength: 512, description: 'An action, or a family such as `user`.' }),
  ),
  thingId: Filter,
  from: Type.Optional(Type.Integer({ minimum: 0, maximum: 8.64e15 })),
  to: Type.Optional(Type.Integer({ minimum: 0, maximum: 8.64e15 })),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 1000, description: '100 unless given.' })),
  cursor: Type.Optional(Type.String({ pattern: '^\\d{1,16}-\\d{1,16}-\\d{1,16}$' })),
});
export type AuditQuery = Static<typeof AuditQuery>;

export const AuditPage = Type.Object({
  items: Type.Array(AuditItem),
  cursor: Type.Optional(Type.String({ description: 'Present while there may be older entries.' })),
});
export type AuditPage = Static<typeof AuditPage>;
