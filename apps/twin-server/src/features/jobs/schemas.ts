import { type Static, Type } from 'typebox';
import { taggedUnion } from '../../base/json/tagged-union.ts';
import { Selection } from '../../core/fleet/schemas.ts';
import { NewCommand } from '../../link/commands/schemas.ts';

const strict = { additionalProperties: false } as const;

export const BulkAction = taggedUnion([
  Type.Object({ type: Type.Literal('command'), ...NewCommand.properties }, strict),
  Type.Object(
    {
      type: Type.Literal('desired'),
      feature: Type.String({ minLength: 1, maxLength: 256 }),
      property: Type.String({ minLength: 1, maxLength: 256 }),
      value: Type.Unknown(),
    },
    strict,
  ),
  Type.Object({ type: Type.Literal('rotate') }, strict),
  Type.Object({ type: Type.Literal('revoke') }, strict),
]);
export type BulkAction = Static<typeof BulkAction>;

/** `POST /api/fleet/bulk` answers with a `BulkResult`. An empty selection needs `all: true`. */
export const BulkRequest = Type.Object(
  { select: Selection, all: Type.Optional(Type.Boolean()), action: BulkAction },
  strict,
);
export type BulkRequest = Static<typeof BulkRequest>;

export interface BulkResult {
  succeeded: number;
  failed: number;
  /** The first 100. */
  failures: { thingId: string; message: string }[];
}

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

export interface Rollout {
  id: string;
  by: string;
  startedAt: number;
  /** `halted`: a device that was reachable when its stage began did not rotate in time. */
  state: 'running' | 'halted' | 'finished' | 'cancelled';
  stage: number;
  stages: number;
  total: number;
  rotated: number;
  /** Asked to rotate, and not yet done. They do it when they next connect. */
  waiting: number;
  /** Revoked or re-issued meanwhile. */
  skipped: number;
  /** The first 20 devices that hold up this stage. */
  holdingUp: string[];
}
