import { type Static, Type } from 'typebox';
import { taggedUnion } from '../../base/json/tagged-union.ts';
import { EventKind } from '../../core/events/schemas.ts';

const strict = { additionalProperties: false } as const;
const Name = Type.String({ minLength: 1, maxLength: 120 });
const MAX_SECONDS = 30 * 86_400;

export const ThresholdCondition = Type.Object(
  {
    type: Type.Literal('threshold'),
    feature: Type.String({ minLength: 1, maxLength: 256 }),
    property: Type.String({ minLength: 1, maxLength: 256, description: 'Nested ones as in `wind/gust`.' }),
    direction: Type.Enum(['above', 'below']),
    limit: Type.Number(),
    hysteresis: Type.Optional(
      Type.Number({ minimum: 0, description: 'How far back it must come to resolve.' }),
    ),
    forSeconds: Type.Optional(
      Type.Number({ minimum: 0, maximum: MAX_SECONDS, description: 'How long it must stay past the limit.' }),
    ),
  },
  strict,
);
export type ThresholdCondition = Static<typeof ThresholdCondition>;

export const SilenceCondition = Type.Object(
  { type: Type.Literal('silence'), forSeconds: Type.Number({ minimum: 1, maximum: MAX_SECONDS }) },
  strict,
);

/** Fires while one of these events is open. With no kinds, any loud event counts. */
export const SecurityCondition = Type.Object(
  { type: Type.Literal('security'), kinds: Type.Optional(Type.Array(EventKind, { maxItems: 16 })) },
  strict,
);

export const Condition = taggedUnion([ThresholdCondition, SilenceCondition, SecurityCondition]);
export type Condition = Static<typeof Condition>;

export const Severity = Type.Enum(['warning', 'critical']);
export type Severity = Static<typeof Severity>;

/**
 * `POST /api/fleet/alert-rules` (201) and `PUT …/{id}` answer with the `AlertRule`; `GET` lists `{items}`;
 * `DELETE …/{id}`. With neither `thingId` nor `filter`, it covers every thing that its author may read.
 */
export const RuleInput = Type.Object(
  {
    name: Name,
    condition: Condition,
    thingId: Type.Optional(Type.String({ minLength: 1, maxLength: 256 })),
    filter: Type.Optional(Type.String({ maxLength: 2000, description: 'RQL' })),
    severity: Type.Optional(Severity),
    enabled: Type.Optional(Type.Boolean()),
    webhookId: Type.Optional(Type.String({ maxLength: 64 })),
  },
  strict,
);
export type RuleInput = Static<typeof RuleInput>;

export interface AlertRule extends RuleInput {
  id: string;
  severity: Severity;
  enabled: boolean;
  author: string;
  mayEdit: boolean;
}

/** The latest time that one rule fired for one thing. */
export interface Alert {
  id: string;
  ruleId: string;
  ruleName: string;
  type: Condition['type'];
  severity: Severity;
  /** Null for a security event that belongs to no device. */
  thingId: string | null;
  state: 'firing' | 'resolved';
  message: string;
  /** The reading that made a threshold fire. */
  value: number | null;
  firedAt: number;
  resolvedAt: number | null;
  timesFired: number;
  acknowledged: { by: string; at: number } | null;
  mayAcknowledge: boolean;
}

/**
 * `GET /api/fleet/alerts` answers with an `AlertPage`: firing first, then latest first.
 * `POST /api/fleet/alerts/acknowledge` takes `{ids}` and answers with `{items}`.
 */
export const AlertQuery = Type.Object({
  state: Type.Optional(Type.Enum(['firing', 'resolved'])),
  thingId: Type.Optional(Type.String({ maxLength: 256 })),
  offset: Type.Optional(Type.Integer({ minimum: 0 })),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 500 })),
});
export type AlertQuery = Static<typeof AlertQuery>;

export interface AlertPage {
  items: Alert[];
  total: number;
}
