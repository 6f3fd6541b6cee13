import { type Static, Type } from 'typebox';
import { OrNull } from '../../base/json/or-null.ts';

const strict = { additionalProperties: false } as const;

export const SiteId = Type.String({
  pattern: '^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$',
  description: 'Up to 64 letters, digits and _ . -, starting with a letter or digit.',
});

export const SiteRole = Type.Enum(['viewer', 'operator']);
export type SiteRole = Static<typeof SiteRole>;

const settings = {
  name: Type.String({ minLength: 1, maxLength: 120 }),
  timeZone: Type.String({
    maxLength: 64,
    description: 'Such as Europe/Oslo. A new site takes that of its parent, or UTC.',
  }),
  parentId: OrNull(SiteId),
  recipients: Type.Array(
    Type.String({
      maxLength: 254,
      pattern: '^[^\\s@<>,;"]+@[^\\s@<>,;"]+$',
      description: 'A mail address, such as kim@example.org.',
    }),
    { maxItems: 20, description: 'They get the alert mails of this site and of those below it.' },
  ),
};

/** `PATCH /api/fleet/sites/{id}` */
export const SiteChange = Type.Partial(Type.Object(settings), strict);
export type SiteChange = Static<typeof SiteChange>;

/** `POST /api/fleet/sites` answers 201 with the `Site`. */
export const NewSite = Type.Object({ ...SiteChange.properties, id: SiteId, name: settings.name }, strict);
export type NewSite = Static<typeof NewSite>;

/** `PUT /api/fleet/sites/{id}/members/{user}` */
export const Membership = Type.Object({ role: SiteRole }, strict);

export const Site = Type.Object({
  id: Type.String(),
  name: Type.String(),
  timeZone: Type.String(),
  parentId: Type.Union([Type.String(), Type.Null()], {
    description: 'Null also if you may not see the parent.',
  }),
  mayPlace: Type.Boolean({ description: 'You may put devices there.' }),
  members: Type.Optional(
    Type.Array(Type.Object({ user: Type.String(), role: SiteRole }), { description: 'Its own, for admins.' }),
  ),
  recipients: Type.Optional(Type.Array(Type.String(), { description: 'For admins.' })),
});
export type Site = Static<typeof Site>;

/** `GET /api/fleet/sites`: each site comes before those below it. */
export const SiteList = Type.Object({ items: Type.Array(Site) });
export type SiteList = Static<typeof SiteList>;

/** `PUT /api/fleet/devices/{thingId}/site`. Null takes the thing out of its site. */
export const Placement = Type.Object({ siteId: OrNull(SiteId) }, strict);
