import { type Static, Type } from 'typebox';

export const Attempt = Type.Object({
  at: Type.Number(),
  delivered: Type.Boolean(),
  outcome: Type.String({ description: "The receiver's status, or why there was none." }),
});
export type Attempt = Static<typeof Attempt>;

export const LoggedAttempt = Type.Object({
  ...Attempt.properties,
  messageId: Type.String(),
  summary: Type.String(),
});
export type LoggedAttempt = Static<typeof LoggedAttempt>;

export const Backlog = Type.Object({
  waiting: Type.Integer(),
  deadLetters: Type.Integer({ description: 'Messages that were given up, and can be sent again.' }),
  dropped: Type.Integer({ description: 'All the messages that were ever given up.' }),
  lastAttempt: Type.Union([Attempt, Type.Null()]),
  nextAttemptAt: Type.Union([Type.Number(), Type.Null()]),
});
export type Backlog = Static<typeof Backlog>;

export const Deliveries = Type.Object({
  attempts: Type.Array(LoggedAttempt, { description: 'The last 100, newest first.' }),
  deadLetters: Type.Array(LoggedAttempt, { description: 'The last attempt at each, newest first.' }),
});
export type Deliveries = Static<typeof Deliveries>;
