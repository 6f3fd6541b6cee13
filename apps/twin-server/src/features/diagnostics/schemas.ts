import { type Static, Type } from 'typebox';

export const MAX_LOG_MINUTES = 24 * 60;

const Text = Type.Union([Type.String(), Type.Null()]);
const Backtrace = Type.Array(Type.String(), {
  description: 'Innermost first: addresses in hex, or from Node the names of functions.',
});

export const CrashView = Type.Object({
  version: Text,
  build: Text,
  cause: Type.String(),
  backtrace: Backtrace,
  registers: Type.Record(Type.String(), Type.String()),
});
export type CrashView = Static<typeof CrashView>;

export const RestartView = Type.Object({
  at: Type.Integer({ description: 'When the server heard of it, in Unix ms.' }),
  reason: Type.String(),
  version: Text,
  build: Text,
  crash: Type.Union([CrashView, Type.Null()]),
});
export type RestartView = Static<typeof RestartView>;

export const DiagnosticsView = Type.Object({
  restarts: Type.Array(RestartView, {
    description: 'The last 20, newest first. Empty for firmware that reports none.',
  }),
  backlog: Type.Union([Type.Integer(), Type.Null()], {
    description:
      "Readings in the device's log that have yet to arrive, as it last said. Null if it has no log.",
  }),
  maySwitchLog: Type.Boolean(),
});
export type DiagnosticsView = Static<typeof DiagnosticsView>;

export const LogSwitch = Type.Object({
  minutes: Type.Number({
    minimum: 0,
    maximum: MAX_LOG_MINUTES,
    description: 'For how long. 0 switches it off.',
  }),
});

export const LogLine = Type.Object({
  id: Type.Integer(),
  at: Type.Integer(),
  text: Type.String(),
  dropped: Type.Integer({
    description: 'Above 0 in an entry with no text, which stands for lines that found no room.',
  }),
});
export type LogLine = Static<typeof LogLine>;

export const LogView = Type.Object({
  state: Type.Enum(['off', 'waiting', 'on'], { description: '`waiting` until the device has heard.' }),
  until: Type.Optional(Type.Integer()),
  lines: Type.Array(LogLine, { description: 'The last 500, oldest first. They are held in memory only.' }),
});
export type LogView = Static<typeof LogView>;

export const CrashGroup = Type.Object({
  ...Type.Omit(CrashView, ['registers']).properties,
  count: Type.Integer(),
  deviceCount: Type.Integer(),
  thingIds: Type.Array(Type.String(), { description: 'The five that crashed last.' }),
  lastAt: Type.Integer(),
});
export type CrashGroup = Static<typeof CrashGroup>;

export const CrashList = Type.Object({
  items: Type.Array(CrashGroup, { description: 'By version, cause and place, latest first.' }),
  partial: Type.Boolean({ description: 'True if older crashes were left out.' }),
});
export type CrashList = Static<typeof CrashList>;
