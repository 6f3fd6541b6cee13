import { type Static, Type } from 'typebox';
import { taggedUnion } from '../../base/json/tagged-union.ts';
import { EventKind } from '../../core/events/schemas.ts';
import { NewCommand } from '../../link/commands/schemas.ts';

const strict = { additionalProperties: false } as const;
const MAX_SECONDS = 30 * 86_400;

const ThingId = Type.String({ minLength: 1, maxLength: 256 });
const Filter = Type.String({ maxLength: 2000, description: 'RQL' });
const Note = Type.String({ maxLength: 500 });
const Scalar = Type.Union([Type.Boolean(), Type.Number(), Type.String({ maxLength: 256 })]);
const ChannelIds = Type.Array(Type.String({ maxLength: 64 }), { maxItems: 20 });
const Seconds = Type.Number({ minimum: 1, maximum: MAX_SECONDS });
const orNull = <Schema extends Type.TSchema>(schema: Schema) => Type.Union([schema, Type.Null()]);

const property = {
  feature: Type.String({ minLength: 1, maxLength: 256 }),
  property: Type.String({ minLength: 1, maxLength: 256, description: 'Nested ones as in `wind/gust`.' }),
};
const watched = {
  ...property,
  forSeconds: Type.Optional(
    Type.Number({ minimum: 0, maximum: MAX_SECONDS, description: 'How long it must last.' }),
  ),
};
const limited = {
  direction: Type.Enum(['above', 'below']),
  limit: Type.Number(),
  hysteresis: Type.Optional(
    Type.Number({ minimum: 0, description: 'How far back it must come to resolve.' }),
  ),
};

const ThresholdCondition = Type.Object({ type: Type.Literal('threshold'), ...watched, ...limited }, strict);

/** The change from one reading to the next, scaled to `perSeconds`. A fall is negative. */
const RateCondition = Type.Object(
  { type: Type.Literal('rate'), ...watched, ...limited, perSeconds: Seconds },
  strict,
);

/** For switches and text. */
const StateCondition = Type.Object(
  { type: Type.Literal('state'), ...watched, test: Type.Enum(['is', 'is-not', 'contains']), value: Scalar },
  strict,
);

const FaultCondition = Type.Object({ type: Type.Literal('fault'), ...watched }, strict);

const SilenceCondition = Type.Object({ type: Type.Literal('silence'), forSeconds: Seconds }, strict);

/** Fires while one of these events is open. With no kinds, any loud event counts. */
const SecurityCondition = Type.Object(
  { type: Type.Literal('security'), kinds: Type.Optional(Type.Array(EventKind, { maxItems: 16 })) },
  strict,
);

const CONDITIONS = [
  ThresholdCondition,
  RateCondition,
  StateCondition,
  FaultCondition,
  SilenceCondition,
  SecurityCondition,
] as const;
export const Condition = taggedUnion(CONDITIONS);
export type Condition = Static<typeof Condition>;

/** A condition on one property's values. */
export type ValueCondition = Extract<Condition, { feature: string }>;

const target = {
  thingId: Type.Optional(Type.String({ ...ThingId, description: "Default: the alert's thing." })),
};

const CommandAction = Type.Object(
  {
    type: Type.Literal('command'),
    ...target,
    ...NewCommand.properties,
    undo: Type.Optional(
      Type.Object(NewCommand.properties, { ...strict, description: 'Sent when the alert ends.' }),
    ),
  },
  strict,
);

const DesiredAction = Type.Object(
  {
    type: Type.Literal('desired'),
    ...target,
    ...property,
    value: Scalar,
    undo: Type.Optional(Type.Boolean({ description: 'Put the former value back when the alert ends.' })),
  },
  strict,
);

export const Action = taggedUnion([CommandAction, DesiredAction]);
export type Action = Static<typeof Action>;

export const Severity = Type.Enum(['warning', 'critical']);
export type Severity = Static<typeof Severity>;

/** With neither `thingId` nor `filter`, a rule covers every thing that its author may read. */
export const RuleInput = Type.Object(
  {
    name: Type.String({ minLength: 1, maxLength: 120 }),
    condition: Condition,
    thingId: Type.Optional(ThingId),
    filter: Type.Optional(Filter),
    severity: Type.Optional(Severity),
    enabled: Type.Optional(Type.Boolean()),
    webhookId: Type.Optional(Type.String({ maxLength: 64 })),
    channelIds: Type.Optional(ChannelIds),
    remindSeconds: Type.Optional(
      Type.Number({ ...Seconds, description: 'Tell again this often, until someone acknowledges.' }),
    ),
    escalations: Type.Optional(
      Type.Array(Type.Object({ afterSeconds: Seconds, channelIds: ChannelIds }, strict), {
        maxItems: 5,
        description: 'Who else is told if nobody acknowledges.',
      }),
    ),
    actions: Type.Optional(Type.Array(Action, { maxItems: 5 })),
  },
  strict,
);
export type RuleInput = Static<typeof RuleInput>;

export const AlertRule = Type.Object({
  id: Type.String(),
  ...RuleInput.properties,
  condition: Type.Union([...CONDITIONS]),
  actions: Type.Optional(Type.Array(Type.Union([CommandAction, DesiredAction]))),
  severity: Severity,
  enabled: Type.Boolean(),
  author: Type.String(),
  mayEdit: Type.Boolean(),
  warnings: Type.Optional(Type.Array(Type.String(), { description: 'On saving: what looks like a slip.' })),
});
export type AlertRule = Static<typeof AlertRule>;

export const EndReason = Type.Enum([
  'recovered',
  'withdrawn',
  'rule-changed',
  'rule-paused',
  'rule-deleted',
  'out-of-scope',
  'thing-deleted',
]);
export type EndReason = Static<typeof EndReason>;

export const ActionOutcome = Type.Object({
  at: Type.Number(),
  summary: Type.String(),
  error: Type.Optional(Type.String({ description: 'Why it was not done.' })),
});
export type ActionOutcome = Static<typeof ActionOutcome>;

const signed = { by: Type.String(), at: Type.Number() };

/** One time that a rule fired for a thing. Its times are those of measurement. */
export const Alert = Type.Object({
  id: Type.String({ description: 'The same for each firing of one rule for one thing.' }),
  firingId: Type.String(),
  ruleId: Type.String(),
  ruleName: Type.String(),
  type: Type.Enum(['threshold', 'rate', 'state', 'fault', 'silence', 'security']),
  severity: Severity,
  thingId: orNull(Type.String({ description: 'Null for an alert about no single thing.' })),
  state: Type.Enum(['firing', 'resolved']),
  message: Type.String(),
  value: orNull(Type.Number({ description: 'The reading that made it fire.' })),
  peak: orNull(Type.Number({ description: 'The value furthest past the limit.' })),
  startedAt: Type.Number({ description: 'When the condition began to hold.' }),
  firedAt: Type.Number({ description: "When it had held for the rule's duration." }),
  resolvedAt: orNull(Type.Number()),
  reason: orNull(EndReason),
  late: Type.Boolean({ description: 'The server learned of it only afterwards.' }),
  typed: orNull(
    Type.Object(signed, { description: "A user wrote the watched value in the device's place." }),
  ),
  timesFired: Type.Integer(),
  acknowledged: orNull(Type.Object({ ...signed, note: Type.Optional(Type.String()) })),
  snoozedUntil: orNull(Type.Number()),
  actions: Type.Array(ActionOutcome),
  mayAcknowledge: Type.Boolean(),
});
export type Alert = Static<typeof Alert>;

export const AlertQuery = Type.Object({
  state: Type.Optional(Type.Enum(['firing', 'resolved'])),
  thingId: Type.Optional(Type.String({ maxLength: 256 })),
  site: Type.Optional(Type.String({ maxLength: 64, description: 'Only things at this site, or below it.' })),
  ruleId: Type.Optional(Type.String({ maxLength: 64 })),
  history: Type.Optional(
    Type.Boolean({ description: 'Every firing, not only the latest of each rule and thing.' }),
  ),
  offset: Type.Optional(Type.Integer({ minimum: 0 })),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 500 })),
});
export type AlertQuery = Static<typeof AlertQuery>;

export const AlertPage = Type.Object({
  items: Type.Array(Alert, { description: 'Firing first, then latest first.' }),
  total: Type.Integer(),
  partial: Type.Optional(Type.Boolean({ description: 'There are more than `total`.' })),
});
export type AlertPage = Static<typeof AlertPage>;

export const AlertAcknowledgement = Type.Object(
  {
    ids: Type.Array(Type.String({ maxLength: 400, description: 'An `id` or a `firingId`.' }), {
      minItems: 1,
      maxItems: 500,
    }),
    note: Type.Optional(Note),
  },
  strict,
);
export type AlertAcknowledgement = Static<typeof AlertAcknowledgement>;

const snoozed = {
  ruleId: Type.Optional(Type.String({ maxLength: 64 })),
  thingId: Type.Optional(ThingId),
  filter: Type.Optional(Filter),
  note: Type.Optional(Note),
};

/** It covers the alerts that match every part given, on things that its maker may change. */
export const SnoozeInput = Type.Object({ ...snoozed, forSeconds: Seconds }, strict);
export type SnoozeInput = Static<typeof SnoozeInput>;

export const Snooze = Type.Object({ id: Type.String(), ...snoozed, ...signed, until: Type.Number() });
export type Snooze = Static<typeof Snooze>;
