import { type Static, Type } from 'typebox';
import { DeclaredCommand, DeclaredProperty } from '../devices/link-schemas.ts';
import { ThingId } from '../devices/schemas.ts';
import { CalendarTime, FIGURES, Step } from '../history/schemas.ts';

const strict = { additionalProperties: false } as const;

const STATUSES = ['online', 'asleep', 'offline', 'never-seen', 'revoked', 'no-device'] as const;

/** `no-device` is a thing that is only written through the API. */
export const DeviceStatus = Type.Enum([...STATUSES]);
export type DeviceStatus = Static<typeof DeviceStatus>;

/** Besides a status: `fault` for a sensor fault, and `attention` for all that the overview lists. */
export const StatusFilter = Type.Enum([...STATUSES, 'fault', 'attention', 'simulated']);
export type StatusFilter = Static<typeof StatusFilter>;

export const selectors = {
  q: Type.Optional(
    Type.String({ maxLength: 200, description: 'Words to find in the id or the attributes.' }),
  ),
  filter: Type.Optional(Type.String({ maxLength: 4000, description: 'RQL, as in Ditto search.' })),
  status: Type.Optional(StatusFilter),
  site: Type.Optional(
    Type.String({ maxLength: 64, description: 'The id of a site. Those below it count too.' }),
  ),
  type: Type.Optional(Type.String({ maxLength: 64, description: 'The id of a device type.' })),
  firmware: Type.Optional(Type.String({ maxLength: 100, description: 'The version that devices run.' })),
};

/** The things that match every part given. */
export const Selection = Type.Object(
  {
    ...selectors,
    thingIds: Type.Optional(Type.Array(ThingId, { maxItems: 10_000 })),
    except: Type.Optional(Type.Array(ThingId, { maxItems: 10_000, description: 'Things to leave out.' })),
  },
  strict,
);
export type Selection = Static<typeof Selection>;

export const MAX_SERIES = 1000;

/** `GET` or `POST /api/fleet/history` answers with a `SeriesTable`, or with CSV. */
export const SeriesQuery = Type.Object(
  {
    ...Selection.properties,
    properties: Type.Array(
      Type.String({
        maxLength: 256,
        pattern: '^[^/\\x00-\\x1f]+(/[^/\\x00-\\x1f]+)+$',
        description: 'A feature and a property, such as climate/temperature.',
      }),
      { minItems: 1, maxItems: 20 },
    ),
    from: Type.Optional(CalendarTime),
    to: Type.Optional(CalendarTime),
    step: Type.Optional(Step),
    timeZone: Type.Optional(Type.String({ maxLength: 64, description: "By default the site's, or UTC." })),
    figures: Type.Optional(Type.Array(Type.Enum([...FIGURES]), { minItems: 1, maxItems: FIGURES.length })),
    limit: Type.Optional(Type.Integer({ minimum: 1, maximum: MAX_SERIES, description: 'Most series.' })),
    origins: Type.Optional(Type.Boolean({ description: 'Tell where the values came from.' })),
    gaps: Type.Optional(Type.Boolean({ description: 'List the gaps, each with its cause.' })),
    format: Type.Optional(Type.Enum(['json', 'csv'])),
  },
  strict,
);
export type SeriesQuery = Static<typeof SeriesQuery>;

export const Known = Type.Object({
  properties: Type.Array(DeclaredProperty),
  commands: Type.Array(DeclaredCommand),
  partial: Type.Boolean({ description: 'Only the first 200 things were looked at, beside every type.' }),
});
export type Known = Static<typeof Known>;
