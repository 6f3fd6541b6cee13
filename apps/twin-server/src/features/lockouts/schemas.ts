import { type Static, Type } from 'typebox';

/** `POST /api/fleet/things/{thingId}/policy-check` takes a new version of the thing's policy, and saves nothing. */
export const PolicyCheck = Type.Object({
  locksOutYou: Type.Boolean({ description: 'You could no longer see the thing, or change its policy.' }),
  locksOutAdmins: Type.Boolean({ description: 'No admin could, though one can now.' }),
  silencesDevice: Type.Boolean({ description: "The thing's device could no longer write its features." }),
});
export type PolicyCheck = Static<typeof PolicyCheck>;

/** `GET /api/fleet/lockouts`. `POST /api/fleet/things/{thingId}/recover` ends one. */
export const LockoutList = Type.Object({
  items: Type.Array(Type.Object({ thingId: Type.String(), hasDevice: Type.Boolean() }), {
    description: 'The first 100 devices that no admin controls, and other things that nobody controls.',
  }),
  hasMore: Type.Boolean(),
});
export type LockoutList = Static<typeof LockoutList>;
