import { type Static, Type } from 'typebox';
import { OrNull } from '../../base/json/or-null.ts';
import { taggedUnion } from '../../base/json/tagged-union.ts';
import type { Suite } from '../../core/devices/schemas.ts';
import { Selection, selectors } from '../../core/fleet/schemas.ts';
import { Placement } from '../../core/sites/schemas.ts';
import { TypeId } from '../../core/types/schemas.ts';
import { CommandState, NewCommand } from '../../link/commands/schemas.ts';

const strict = { additionalProperties: false } as const;

/** A payload or a desired value must fit in a frame to reach a device. */
export const MAX_VALUE_BYTES = 4000;
export const DEFAULT_ITEMS = 5000;

const DesiredAction = Type.Object(
  {
    type: Type.Literal('desired'),
    feature: Type.String({ minLength: 1, maxLength: 256 }),
    property: Type.String({ minLength: 1, maxLength: 256 }),
    value: Type.Unknown(),
  },
  strict,
);
export type DesiredAction = Static<typeof DesiredAction>;

export const BulkAction = taggedUnion([
  Type.Object({ type: Type.Literal('command'), ...NewCommand.properties }, strict),
  DesiredAction,
  Type.Object({ type: Type.Literal('rotate') }, strict),
  Type.Object({ type: Type.Literal('revoke') }, strict),
  Type.Object({ type: Type.Literal('place'), ...Placement.properties }, strict),
  Type.Object({ type: Type.Literal('type'), typeId: OrNull(TypeId) }, strict),
]);
export type BulkAction = Static<typeof BulkAction>;

/** For `POST /api/fleet/jobs` and `POST /api/fleet/bulk`. An empty selection needs `all: true`. */
export const BulkRequest = Type.Object(
  { select: Selection, all: Type.Optional(Type.Boolean()), action: BulkAction },
  strict,
);
export type BulkRequest = Static<typeof BulkRequest>;

export const BulkResult = Type.Object({
  jobId: Type.String({ description: 'The job, which tells what each device made of it.' }),
  succeeded: Type.Integer({ description: 'The things for which the server accepted the action.' }),
  failed: Type.Integer(),
  failures: Type.Array(Type.Object({ thingId: Type.String(), message: Type.String() }), {
    description: 'The first 100.',
  }),
});
export type BulkResult = Static<typeof BulkResult>;

export interface ImportAction {
  readonly type: 'import';
  readonly typeId?: string;
  readonly suite?: Suite;
  readonly brokerUrl?: string;
  readonly columns: number;
}

export type JobAction = BulkAction | ImportAction;

/** `POST /api/fleet/jobs/{jobId}/cancel` and `…/retry` answer with it. */
export const Job = Type.Object({
  id: Type.String(),
  by: Type.String(),
  createdAt: Type.Number(),
  finishedAt: OrNull(Type.Number()),
  state: Type.Enum(['running', 'halted', 'finished', 'cancelled'], {
    description: 'A job runs until every item has an outcome. `counts` says how they ended.',
  }),
  action: Type.Object(
    {
      type: Type.Enum(['command', 'desired', 'rotate', 'revoke', 'place', 'type', 'import']),
      subject: Type.Optional(Type.String()),
      feature: Type.Optional(Type.String()),
      payload: Type.Optional(Type.Unknown()),
      timeoutMs: Type.Optional(Type.Integer()),
      siteId: Type.Optional(OrNull(Type.String())),
      typeId: Type.Optional(OrNull(Type.String())),
      property: Type.Optional(Type.String()),
      value: Type.Optional(Type.Unknown()),
    },
    { description: '`payload` and `value` come only with the items, to a user who may read them.' },
  ),
  selection: Type.Object(selectors),
  total: Type.Integer(),
  counts: Type.Object({
    queued: Type.Integer(),
    sent: Type.Integer(),
    acknowledged: Type.Integer(),
    failed: Type.Integer(),
    expired: Type.Integer(),
    unknown: Type.Integer(),
  }),
  cancelledBy: OrNull(Type.String()),
  stages: OrNull(Type.Object({ current: Type.Integer(), count: Type.Integer() })),
  may: Type.Object({ cancel: Type.Boolean(), retry: Type.Boolean(), continue: Type.Boolean() }),
});
export type Job = Static<typeof Job>;

const offset = Type.Optional(Type.Integer({ minimum: 0 }));

/** `GET /api/fleet/jobs` answers with a `JobList`, newest first. */
export const JobListQuery = Type.Object({
  site: Type.Optional(
    Type.String({ maxLength: 64, description: 'Only jobs with a device that was at this site.' }),
  ),
  offset,
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 500, description: 'Default 100.' })),
});

export const JobList = Type.Object({ items: Type.Array(Job), total: Type.Integer() });
export type JobList = Static<typeof JobList>;

export const JobItem = Type.Object({
  thingId: Type.String(),
  name: Type.Optional(Type.String()),
  state: CommandState,
  reason: Type.Optional(Type.String()),
  reply: Type.Optional(Type.String({ description: "The device's own words, cut to 200 characters." })),
});
export type JobItem = Static<typeof JobItem>;

/** `GET /api/fleet/jobs/{jobId}` answers with a `JobDetail`. */
export const JobQuery = Type.Object({
  state: Type.Optional(CommandState),
  offset,
  limit: Type.Optional(
    Type.Integer({ minimum: 0, maximum: 10_000, description: `Default ${DEFAULT_ITEMS}.` }),
  ),
});
export type JobQuery = Static<typeof JobQuery>;

export const JobDetail = Type.Object({ ...Job.properties, items: Type.Array(JobItem) });
export type JobDetail = Static<typeof JobDetail>;

/** `POST /api/fleet/bundles` answers with a zip of the selection's bundles. */
export const BundlesRequest = Type.Object({ select: Selection, all: Type.Optional(Type.Boolean()) }, strict);

/**
 * `POST /api/fleet/rollouts` rotates keys in stages and answers 201 with the `Rollout`. `GET` lists
 * `{items}`; `GET …/{id}`; `POST …/{id}/continue` goes on after a halt; `POST …/{id}/cancel`.
 */
export const NewRollout = Type.Object(
  {
    select: Selection,
    stageSize: Type.Optional(Type.Integer({ minimum: 1, maximum: 5000, description: 'Default 100.' })),
    stageSeconds: Type.Optional(
      Type.Integer({
        minimum: 1,
        maximum: 7 * 86_400,
        description: 'How long a stage may take. Default 300.',
      }),
    ),
  },
  strict,
);
export type NewRollout = Static<typeof NewRollout>;

export const Rollout = Type.Object({
  id: Type.String(),
  jobId: Type.String({ description: 'The job, which tells how each device stands.' }),
  by: Type.String(),
  startedAt: Type.Number(),
  state: Type.Enum(['running', 'halted', 'finished', 'cancelled'], {
    description:
      'Of the stages. halted: a device that was in reach when its stage began did not rotate in time. ' +
      'finished: every stage has been asked, though devices may still be `waiting`.',
  }),
  stage: Type.Integer(),
  stages: Type.Integer(),
  total: Type.Integer(),
  rotated: Type.Integer(),
  waiting: Type.Integer({ description: 'Asked to rotate. They do it when they next connect.' }),
  skipped: Type.Integer({ description: 'Revoked or re-issued meanwhile, or unable to rotate.' }),
  holdingUp: Type.Array(Type.String(), { description: 'The first 20 devices that hold up this stage.' }),
});
export type Rollout = Static<typeof Rollout>;

export const RolloutList = Type.Object({ items: Type.Array(Rollout) });
