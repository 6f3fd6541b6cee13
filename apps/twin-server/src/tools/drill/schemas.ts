import { type Static, Type } from 'typebox';

export const TwinState = Type.Object({ revision: Type.Integer(), features: Type.Unknown() });
export type TwinState = Static<typeof TwinState>;

export const DrillAttack = Type.Object({
  attack: Type.Enum(['replayed', 'altered', 'forged', 'reflected', 'held-back']),
  description: Type.String({ description: 'What the attacker did.' }),
  topic: Type.String(),
  hex: Type.String({ description: 'The frame as the broker saw it.' }),
  refused: Type.Boolean({ description: 'The refusal was observed, and nothing changed.' }),
  refusedBy: Type.Enum(['server', 'device']),
  verdict: Type.String({
    description: 'The kind of event, or the state of the command; `none` if there was none.',
  }),
  explanation: Type.String(),
  before: TwinState,
  after: TwinState,
});
export type DrillAttack = Static<typeof DrillAttack>;

/** `POST /api/fleet/drill` takes about 11 s, needs the role operator, and answers 409 while one runs. */
export const DrillReport = Type.Object({
  id: Type.String(),
  thingId: Type.String({
    description: 'The throwaway device. It is deleted afterwards, and its events stay.',
  }),
  startedAt: Type.Number(),
  finishedAt: Type.Number(),
  honest: Type.Object(
    { topic: Type.String(), hex: Type.String(), plaintext: Type.Unknown() },
    { description: 'The genuine reading that the attacks start from.' },
  ),
  attacks: Type.Array(DrillAttack),
  twin: Type.Object(
    { before: TwinState, after: TwinState },
    { description: 'Before the first attack, and after the last.' },
  ),
  stillWorks: Type.Boolean({ description: 'The device delivered a reading after the attacks.' }),
  passed: Type.Boolean(),
});
export type DrillReport = Static<typeof DrillReport>;

export const Drill = Type.Object({
  id: Type.String(),
  thingId: Type.String(),
  by: Type.String(),
  startedAt: Type.Number(),
  state: Type.Enum(['running', 'passed', 'failed', 'interrupted']),
  report: Type.Optional(DrillReport),
  failure: Type.Optional(Type.String({ description: 'Why it was interrupted.' })),
});
export type Drill = Static<typeof Drill>;

/** `GET /api/fleet/drills`: the last ten, newest first. */
export const DrillList = Type.Object({ items: Type.Array(Drill) });
