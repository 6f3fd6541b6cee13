import { type Static, Type } from 'typebox';
import { type KeyStatus, type Suite, ThingId } from '../../core/devices/schemas.ts';
import type { SecurityEvent } from '../../core/events/schemas.ts';
import { type DeviceStatus, type StatusFilter, selectors } from '../../core/fleet/schemas.ts';
import type { Alert } from '../../features/alerts/schemas.ts';
import type { CommandView } from '../../link/commands/schemas.ts';
import type { LinkView } from '../link/schemas.ts';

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
  offset: Type.Optional(Type.Integer({ minimum: 0 })),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 500 })),
});
export type DeviceQuery = Static<typeof DeviceQuery>;

export interface LatestValue {
  feature: string;
  property: string;
  label: string | null;
  unit: string | null;
  /** Null is a sensor fault. */
  value: number | string | boolean | null;
}

/** It holds only what the caller may read. */
export interface DeviceRow {
  thingId: string;
  /** The attribute `name`. */
  name: string | null;
  status: DeviceStatus;
  lastSeen: number | null;
  simulated: boolean;
  suite: Suite | null;
  keyVersion: number | null;
  rotating: boolean;
  /** Properties with a sensor fault, as `feature/property`. */
  faults: string[];
  openEvents: number;
  firingAlerts: number;
  /** The first eight properties. */
  values: LatestValue[];
}

export interface DevicePage {
  items: DeviceRow[];
  total: number;
}

/** `GET /api/fleet/devices/{thingId}` */
export interface DeviceDetail extends DeviceRow {
  revision: number;
  /** As `GET /api/2/things/{thingId}` gives it. */
  thing: {
    thingId?: string;
    policyId?: string;
    attributes?: Record<string, unknown>;
    features?: Record<
      string,
      { properties?: Record<string, unknown>; desiredProperties?: Record<string, unknown> }
    >;
  };
  key: KeyStatus | null;
  link: LinkView;
  may: { edit: boolean; command: boolean; manageKeys: boolean; downloadBundle: boolean; editPolicy: boolean };
}

export interface AttentionItem {
  thingId: string;
  name: string | null;
  /** Its most urgent reason; they are listed here in that order. */
  reason: 'alert' | 'security' | 'fault' | 'offline';
  message: string;
  since: number | null;
}

/** `GET /api/fleet/overview`, over the things that the caller may see. */
export interface Overview {
  total: number;
  counts: Record<StatusFilter, number>;
  openEvents: number;
  firingAlerts: number;
  /** The 20 most urgent; `counts.attention` has the number of all. */
  attention: AttentionItem[];
  /** Null, with an empty `rate`, for a user who does not see the whole fleet. */
  readingsPerSecond: number | null;
  /** `[time, readings per second]` over the last five minutes, oldest first. */
  rate: [number, number][];
}

/** `GET /api/fleet/positions` answers with `Positions`. */
export const PositionQuery = Type.Object({
  ...selectors,
  bounds: Type.Optional(Type.String({ maxLength: 120, description: 'west,south,east,north in degrees' })),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 2000 })),
});
export type PositionQuery = Static<typeof PositionQuery>;

export interface Position {
  thingId: string;
  name: string | null;
  status: DeviceStatus;
  latitude: number;
  longitude: number;
}

/** When `total` is above the limit (500 by default), `items` is an even sample. */
export interface Positions {
  items: Position[];
  total: number;
}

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
  /** A thing was deleted, or the caller may no longer see it. */
  gone: { thingId: string };
  command: CommandView;
  event: SecurityEvent;
  alert: Alert;
  /** More events or alerts changed than are worth sending, or some were removed: fetch the list again. */
  refetch: { list: 'events' | 'alerts' };
}

export type { Selection } from '../../core/fleet/schemas.ts';
export type {
  BulkAction,
  BulkRequest,
  BulkResult,
  NewRollout,
  Rollout,
} from '../../features/jobs/schemas.ts';
export type { DeviceStatus, StatusFilter };
