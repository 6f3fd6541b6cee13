import { type Static, Type } from 'typebox';

/** POST /api/fleet/things/{thingId}/vendors. It replaces what the same user was given before. */
export const VendorRequest = Type.Object(
  {
    user: Type.String({ maxLength: 256, description: 'An existing user, best a vendor.' }),
    features: Type.Array(Type.String({ maxLength: 256 }), { minItems: 1, maxItems: 64 }),
    until: Type.Integer({ maximum: 253_402_300_799_000, description: 'Unix time in ms.' }),
    write: Type.Optional(Type.Boolean({ description: 'May also change these features and command them.' })),
  },
  { additionalProperties: false },
);
export type VendorRequest = Static<typeof VendorRequest>;

export const VendorGrant = Type.Object({
  user: Type.String(),
  features: Type.Array(Type.String()),
  until: Type.Integer(),
  write: Type.Boolean(),
});
export type VendorGrant = Static<typeof VendorGrant>;

/** GET /api/fleet/things/{thingId}/vendors. DELETE …/vendors/{user} ends a grant early. */
export const VendorList = Type.Object({ items: Type.Array(VendorGrant) });
export type VendorList = Static<typeof VendorList>;

const Extent = Type.Enum(['all', 'some', 'none']);
export type Extent = Static<typeof Extent>;

export const ResourceAccess = Type.Object({
  resource: Type.String({ description: 'Such as thing:/features/climate or message:/inbox.' }),
  read: Extent,
  write: Extent,
});
export type ResourceAccess = Static<typeof ResourceAccess>;

/** GET /api/fleet/things/{thingId}/access?user=NAME. Without `user`, it is about the caller. */
export const AccessReport = Type.Object({
  user: Type.String(),
  policyId: Type.Optional(Type.String()),
  /** The three roots, each feature of the thing, and every place where the policy makes a difference. */
  resources: Type.Array(ResourceAccess),
  /** The thing as this user gets it, as far as the caller may read it too. Null if it is hidden. */
  view: Type.Union([Type.Record(Type.String(), Type.Unknown()), Type.Null()]),
  /** When a time-limited part of this access ends. */
  until: Type.Optional(Type.Integer()),
});
export type AccessReport = Static<typeof AccessReport>;
