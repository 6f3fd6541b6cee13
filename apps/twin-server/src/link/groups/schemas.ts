import { type Static, Type } from 'typebox';

export const MAX_MEMBERS = 256;
export const DEFAULT_SEED_HOURS = 168;

const ThingId = Type.String({ maxLength: 256 });

/** `POST /api/fleet/groups` answers 201 with the `Group`. */
export const NewGroup = Type.Object(
  {
    name: Type.String({
      pattern: '^[A-Za-z0-9][\\w.-]{0,31}$',
      description: 'Up to 32 letters (A to Z), digits and _ . -, starting with a letter or a digit.',
    }),
    members: Type.Optional(Type.Array(ThingId, { maxItems: MAX_MEMBERS, uniqueItems: true })),
    seedHours: Type.Optional(
      Type.Integer({
        minimum: 1,
        maximum: 2160,
        description: 'How long a seed lasts; a week unless given. A new one is dealt at half of that.',
      }),
    ),
  },
  { additionalProperties: false },
);
export type NewGroup = Static<typeof NewGroup>;

/**
 * `GET` and `DELETE /api/fleet/groups/{name}`. `PUT` and `DELETE …/members/{thingId}`, and
 * `POST …/deal` for a new seed, answer with the group as it then is.
 */
export const Group = Type.Object({
  name: Type.String(),
  topic: Type.String(),
  owner: Type.String(),
  members: Type.Array(Type.String(), { description: 'The thing ids that the caller may see.' }),
  memberCount: Type.Integer(),
  suite: Type.Enum(['ascon-aead128', 'aes-128-gcm']),
  epoch: Type.Integer({ description: 'Rises with each seed.' }),
  dealtAt: Type.Number(),
  expiresAt: Type.Number(),
  seedHours: Type.Integer(),
  mayManage: Type.Boolean(),
});
export type Group = Static<typeof Group>;

/** `GET /api/fleet/groups`, or with `?thingId=` the groups of one device. */
export const GroupList = Type.Object({ items: Type.Array(Group) });
export type GroupList = Static<typeof GroupList>;
