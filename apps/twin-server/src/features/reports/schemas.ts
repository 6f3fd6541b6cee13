import { type Static, Type } from 'typebox';
import { OrNull } from '../../base/json/or-null.ts';
import { CalendarTime } from '../../core/history/schemas.ts';
import { SiteId } from '../../core/sites/schemas.ts';

/** `GET /api/fleet/sites/{id}/report` answers with a zip. */
export const ReportQuery = Type.Object({
  from: CalendarTime,
  to: Type.Integer({ ...CalendarTime, description: 'Unix time in ms. The period ends just before it.' }),
});
export type ReportQuery = Static<typeof ReportQuery>;

export const Signer = Type.Object({
  fingerprint: Type.String({ description: 'The SHA-256 of the public key in DER, in hex.' }),
  publicKey: Type.String({ description: 'Ed25519, in PEM.' }),
  since: Type.Number(),
});
export type Signer = Static<typeof Signer>;

export const NewSchedule = Type.Object(
  {
    siteId: SiteId,
    every: Type.Enum(['day', 'week', 'month']),
    channelId: Type.String({ maxLength: 64, description: 'A channel of the kind email.' }),
  },
  { additionalProperties: false },
);
export type NewSchedule = Static<typeof NewSchedule>;

export const Schedule = Type.Object({
  id: Type.String(),
  ...NewSchedule.properties,
  siteName: Type.String(),
  channelName: OrNull(Type.String()),
  author: Type.String({ description: 'Its reports hold what this user may read.' }),
  nextAt: Type.Number(),
  last: OrNull(Type.Object({ at: Type.Number(), outcome: Type.String() })),
  problem: OrNull(Type.String({ description: 'Why no report can be mailed.' })),
  mayChange: Type.Boolean(),
});
export type Schedule = Static<typeof Schedule>;

export const ScheduleList = Type.Object({ items: Type.Array(Schedule) });
