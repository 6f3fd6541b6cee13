import { type Static, Type } from 'typebox';
import { LIMITS, TARGET_IDS } from './plan.ts';

const optional = (description: string) => Type.Optional(Type.Number({ description }));
const Size = Type.Integer({ minimum: 1, maximum: LIMITS.size });

export const LabAlgorithm = Type.Object({
  id: Type.String(),
  name: Type.String(),
  kind: Type.Enum(['baseline', 'aead', 'cipher', 'hash', 'signature', 'agreement']),
  authenticates: Type.Boolean(),
  standard: Type.Optional(Type.String({ description: 'Absent if it is not a standard.' })),
  tuning: Type.String({ description: 'Whose code it is, and how far it is optimised.' }),
});
export type LabAlgorithm = Static<typeof LabAlgorithm>;

export const LabTarget = Type.Object({
  id: Type.String(),
  name: Type.String(),
  unit: Type.Enum(['nanoseconds', 'cycles', 'instructions']),
  hertz: Type.Number({ description: 'Units a second. For an emulated core, an assumption.' }),
  emulated: Type.Boolean(),
  method: Type.String(),
  measuredAt: Type.Number(),
  loadAverage: optional('Over the minute before the end of the run.'),
  skipped: Type.Optional(Type.String({ description: 'Why nothing was measured, and the remedy.' })),
});
export type LabTarget = Static<typeof LabTarget>;

/** A count is exact, and has only a mean. */
export const Figure = Type.Object({
  mean: Type.Number(),
  samples: Type.Optional(Type.Integer()),
  standardError: Type.Optional(Type.Number()),
  interval95: Type.Optional(Type.Array(Type.Number())),
});
export type Figure = Static<typeof Figure>;

export const Comparison = Type.Object({
  ratio: Type.Number({ description: 'Above 1, it is slower than the algorithm named by `against`.' }),
  welch: Type.Optional(Type.Object({ t: Type.Number(), degreesOfFreedom: Type.Number(), p: Type.Number() })),
});
export type Comparison = Static<typeof Comparison>;

export const LabMessage = Type.Object({
  size: Type.Integer(),
  seal: Figure,
  open: Type.Optional(Figure),
  perByte: optional('Of sealing, in the unit of the target.'),
  bytesPerSecond: optional('Of sealing. An estimate on an emulated core.'),
  comparison: Type.Optional(Comparison),
  estimatedNanowattHours: optional('To seal one message.'),
  estimatedBatteryDays: Type.Optional(Type.Number()),
});
export type LabMessage = Static<typeof LabMessage>;

export const LabResult = Type.Object({
  algorithm: Type.String(),
  target: Type.String(),
  skipped: Type.Optional(Type.String({ description: 'Why it could not be built or run.' })),
  failed: Type.Optional(
    Type.String({ description: 'It gave a wrong answer or crashed, so has no figures.' }),
  ),
  setUp: Type.Optional(Figure),
  messages: Type.Array(LabMessage),
  flash: optional('Bytes that it adds to a program.'),
  staticRam: optional('Bytes, with the prepared key.'),
  stack: optional('Peak bytes, at the largest size.'),
  heap: optional('Peak bytes, on emulated cores.'),
});
export type LabResult = Static<typeof LabResult>;

export const RoundTrip = Type.Object({
  algorithm: Type.String(),
  size: Type.Integer(),
  nanoseconds: Figure,
  comparison: Type.Optional(Comparison),
});
export type RoundTrip = Static<typeof RoundTrip>;

const Series = Type.Array(Type.Number());
export const LongRun = Type.Object({
  algorithm: Type.String(),
  size: Type.Integer(),
  seconds: Series,
  cpuPercent: Series,
  residentKilobytes: Series,
  tripsPerSecond: Series,
});
export type LongRun = Static<typeof LongRun>;

const positive = (maximum: number) => Type.Number({ exclusiveMinimum: 0, maximum });
export const Power = Type.Object({
  volts: positive(LIMITS.volts),
  milliamps: positive(LIMITS.milliamps),
  megahertz: Type.Optional(positive(10_000)),
  batteryMilliampHours: Type.Optional(positive(1e7)),
  intervalSeconds: Type.Optional(positive(1e7)),
  awakeMilliseconds: Type.Optional(Type.Number({ minimum: 0, maximum: 1e7 })),
  sleepMicroamps: Type.Optional(Type.Number({ minimum: 0, maximum: 1e7 })),
});
export type Power = Static<typeof Power>;

export const LabReport = Type.Object({
  version: Type.Literal(1),
  sizes: Type.Array(Type.Integer()),
  associatedSize: Type.Integer(),
  against: Type.Optional(Type.String()),
  power: Type.Optional(Power),
  algorithms: Type.Array(LabAlgorithm),
  targets: Type.Array(LabTarget),
  results: Type.Array(LabResult),
  roundTrips: Type.Array(RoundTrip),
  longRuns: Type.Array(LongRun),
});
export type LabReport = Static<typeof LabReport>;

export const ReportQuery = Type.Object({
  format: Type.Optional(Type.Enum(['json', 'csv'])),
  against: Type.Optional(Type.String({ maxLength: 40 })),
  ...Type.Partial(Power).properties,
});

export const PowerLog = Type.Object({
  milliamps: Type.Number(),
  volts: Type.Optional(Type.Number()),
  rows: Type.Integer(),
});
export type PowerLog = Static<typeof PowerLog>;

export const RunRequest = Type.Object({
  sizes: Type.Optional(Type.Array(Size, { minItems: 1, maxItems: LIMITS.sizes })),
  targets: Type.Optional(Type.Array(Type.Enum(TARGET_IDS), { minItems: 1, uniqueItems: true })),
  longRunSeconds: Type.Optional(Type.Integer({ minimum: 0, maximum: 120 })),
});
export type RunRequest = Static<typeof RunRequest>;

export const LabRun = Type.Object({
  id: Type.String(),
  state: Type.Enum(['running', 'done', 'failed', 'stopped']),
  fraction: Type.Number(),
  text: Type.String({ description: 'What it is doing, or why it failed.' }),
  updatedAt: Type.Number(),
});
export type LabRun = Static<typeof LabRun>;

export const LabStatus = Type.Object({ run: Type.Optional(LabRun), hasOwnReport: Type.Boolean() });
export type LabStatus = Static<typeof LabStatus>;
