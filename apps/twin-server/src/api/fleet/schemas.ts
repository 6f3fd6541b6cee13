import { type Static, Type } from 'typebox';
import { OrNull } from '../../base/json/or-null.ts';
import { KeyStatus, Suite, ThingId } from '../../core/devices/schemas.ts';
import type { SecurityEvent } from '../../core/events/schemas.ts';
import { DeviceStatus, StatusFilter, selectors } from '../../core/fleet/schemas.ts';
import type { Provenance } from '../../core/twins/schemas.ts';
import { display } from '../../core/types/schemas.ts';
import type { Alert } from '../../features/alerts/schemas.ts';
import type { CommandView } from '../../link/commands/schemas.ts';
import { LinkView } from '../link/schemas.ts';

/** `GET /api/fleet/devices` answers with a `DevicePage`. */
export const DeviceQuery = Type.Object({
  ...selectors,
  sort: Type.Optional(
    Type.String({
      maxLength: 300,
      description:
        'thingId, name, status, lastSeen, keyVersion, or a path such as attributes/site. A leading - reverses it.',
    }),
  ),
  asOf: Type.Optional(
    Type.String({ maxLength: 64, description: 'From an earlier page, to go on in the order that it had.' }),
  ),
  offset: Type.Optional(Type.Integer({ minimum: 0 })),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 500 })),
});
export type DeviceQuery = Static<typeof DeviceQuery>;

export const LatestValue = Type.Object({
  ...display,
  feature: Type.String(),
  property: Type.String(),
  label: OrNull(Type.String()),
  unit: OrNull(Type.String()),
  value: Type.Union([Type.Number(), Type.String(), Type.Boolean(), Type.Null()], {
    description: 'Null is a sensor fault.',
  }),
});
export type LatestValue = Static<typeof LatestValue>;

const Name = Type.Union([Type.String(), Type.Null()], { description: 'The attribute `name`.' });

/** It holds only what the caller may read. */
export const DeviceRow = Type.Object({
  thingId: Type.String(),
  name: Name,
  site: OrNull(Type.Object({ id: Type.String(), name: Type.String() })),
  type: OrNull(Type.Object({ id: Type.String(), name: Type.String() })),
  status: DeviceStatus,
  muted: Type.Boolean({
    description: 'Its policy does not let its device write, so its readings are dropped.',
  }),
  lastSeen: OrNull(Type.Number()),
  simulated: Type.Boolean(),
  suite: OrNull(Suite),
  keyVersion: OrNull(Type.Integer()),
  rotating: Type.Boolean(),
  firmware: OrNull(Type.String()),
  faults: Type.Array(Type.String(), {
    description: 'Properties with a sensor fault, as `feature/property`.',
  }),
  openEvents: Type.Integer(),
  firingAlerts: Type.Integer(),
  values: Type.Array(LatestValue, { description: 'The first eight properties.' }),
});
export type DeviceRow = Static<typeof DeviceRow>;

const Uncounted = Type.Optional(
  Type.Boolean({ description: 'Set when a large fleet was not counted to its end.' }),
);

export const DevicePage = Type.Object({
  items: Type.Array(DeviceRow),
  total: Type.Integer(),
  asOf: Type.Optional(
    Type.String({
      description:
        'Names the order of a list whose rows move. If it is not the one that was sent, the order is new.',
    }),
  ),
  partial: Uncounted,
});
export type DevicePage = Static<typeof DevicePage>;

const Members = Type.Optional(Type.Record(Type.String(), Type.Unknown()));

/** `GET /api/fleet/devices/{thingId}` */
export const DeviceDetail = Type.Object({
  ...DeviceRow.properties,
  revision: Type.Integer(),
  thing: Type.Object(
    {
      thingId: Type.Optional(Type.String()),
      policyId: Type.Optional(Type.String()),
      attributes: Members,
      features: Type.Optional(
        Type.Record(Type.String(), Type.Object({ properties: Members, desiredProperties: Members })),
      ),
    },
    { description: 'As `GET /api/2/things/{thingId}` gives it.' },
  ),
  key: OrNull(KeyStatus),
  link: LinkView,
  may: Type.Object({
    edit: Type.Boolean(),
    command: Type.Boolean(),
    manageKeys: Type.Boolean(),
    downloadBundle: Type.Boolean(),
    editPolicy: Type.Boolean(),
    delete: Type.Boolean(),
  }),
});
export type DeviceDetail = Static<typeof DeviceDetail>;

export const AttentionItem = Type.Object({
  thingId: Type.String(),
  name: Name,
  reason: Type.Enum(['alert', 'muted', 'security', 'fault', 'offline'], {
    description: 'Its most urgent reason; they are listed here in that order.',
  }),
  message: Type.String(),
  since: OrNull(Type.Number()),
});
export type AttentionItem = Static<typeof AttentionItem>;

export const OverviewQuery = Type.Object({ site: selectors.site });

/** `GET /api/fleet/overview`, over the things that the caller may see. */
export const Overview = Type.Object({
  total: Type.Integer(),
  counts: Type.Record(StatusFilter, Type.Integer()),
  openEvents: Type.Integer(),
  firingAlerts: Type.Integer(),
  partial: Uncounted,
  countedAt: Type.Optional(
    Type.Number({ description: 'When the count began, for a fleet too large to count for each request.' }),
  ),
  attention: Type.Array(AttentionItem, {
    description: 'The 20 most urgent; `counts.attention` has the number of all.',
  }),
  readingsPerSecond: Type.Union([Type.Number(), Type.Null()], {
    description: 'Null, with an empty `rate`, for a user who does not see the whole fleet.',
  }),
  rate: Type.Array(Type.Tuple([Type.Number(), Type.Number()]), {
    description: '[time, readings per second] over the last five minutes, oldest first.',
  }),
});
export type Overview = Static<typeof Overview>;

/** `GET /api/fleet/positions` answers with `Positions`. */
export const PositionQuery = Type.Object({
  ...selectors,
  bounds: Type.Optional(Type.String({ maxLength: 120, description: 'west,south,east,north in degrees' })),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 2000 })),
});
export type PositionQuery = Static<typeof PositionQuery>;

export const Position = Type.Object({
  thingId: Type.String(),
  name: Name,
  status: DeviceStatus,
  latitude: Type.Number(),
  longitude: Type.Number(),
});
export type Position = Static<typeof Position>;

export const Positions = Type.Object({
  items: Type.Array(Position, {
    description: 'An even sample when `total` is above the limit, which is 500 by default.',
  }),
  total: Type.Integer(),
  partial: Uncounted,
});
export type Positions = Static<typeof Positions>;

/**
 * `GET /api/fleet/live` (repeat `row` for each id) or `POST` with this as the body opens server-sent
 * events, named as in `LiveEvents`. The state of each `row` and `device` is sent first.
 */
export const LiveQuery = Type.Object({
  row: Type.Optional(Type.Array(ThingId, { maxItems: 500 })),
  device: Type.Optional(ThingId),
  events: Type.Optional(Type.Boolean({ description: "All security events, not only the device's." })),
  alerts: Type.Optional(Type.Boolean({ description: "All alerts, not only the device's." })),
});
export type LiveQuery = Static<typeof LiveQuery>;

export interface LiveEvents {
  /** Once, after the first state. Nothing that happens later is missed. */
  ready: Record<string, never>;
  rows: DeviceRow[];
  device: DeviceDetail;
  /** When the device's latest values were taken and stored, and by whom. */
  reading: Provenance & { thingId: string; at: number };
  /** A thing was deleted, or the caller may no longer see it. */
  gone: { thingId: string };
  command: CommandView;
  event: SecurityEvent;
  alert: Alert;
  /** More events or alerts changed than are worth sending, or some were removed: fetch the list again. */
  refetch: { list: 'events' | 'alerts' };
}
