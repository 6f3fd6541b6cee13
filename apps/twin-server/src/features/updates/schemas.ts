import { type Static, Type } from 'typebox';
import { Selection } from '../../core/fleet/schemas.ts';
import { MAX_STAGES } from './limits.ts';

const strict = { additionalProperties: false } as const;
const WEEK_SECONDS = 604_800;

export const ReleaseName = Type.String({
  pattern: '^[A-Za-z0-9][A-Za-z0-9._+-]{0,30}$',
  description: 'Up to 31 letters, digits and . _ + -, starting with a letter or a digit.',
});

const ReleaseKey = Type.String({
  pattern: '^04[0-9a-f]{128}$',
  description: 'A public release key: a point of P-256, uncompressed, in 130 hex digits.',
});

/** What was signed on the maker's computer, and by which key. */
export const Signed = Type.Object(
  {
    signed: Type.String({
      pattern: '^([0-9a-f]{2}){65,232}$',
      description: 'The statement and its signature, in hex.',
    }),
    releaseKey: ReleaseKey,
  },
  strict,
);
export type Signed = Static<typeof Signed>;

export const Release = Type.Object({
  board: Type.String(),
  version: Type.String(),
  securityVersion: Type.Integer(),
  size: Type.Integer(),
  sha256: Type.String(),
  releaseKey: ReleaseKey,
  keyId: Type.String(),
  keyRetired: Type.Boolean({ description: 'Its key has been replaced, so devices no longer take it.' }),
  hasLoader: Type.Boolean({
    description: 'It has the bootloader and partition table that a blank board needs.',
  }),
  publishedAt: Type.Integer(),
});
export type Release = Static<typeof Release>;
export const ReleaseList = Type.Object({ items: Type.Array(Release) });
export type ReleaseList = Static<typeof ReleaseList>;

export const ReleaseKeyView = Type.Object({
  keyId: Type.String(),
  replacedBy: Type.Union([Type.String(), Type.Null()]),
  devices: Type.Optional(Type.Integer({ description: 'How many have it pinned. For admins only.' })),
});
export type ReleaseKeyView = Static<typeof ReleaseKeyView>;
export const ReleaseKeyList = Type.Object({ items: Type.Array(ReleaseKeyView) });
export type ReleaseKeyList = Static<typeof ReleaseKeyList>;

export const NewFirmwareRollout = Type.Object(
  {
    version: ReleaseName,
    select: Selection,
    all: Type.Optional(Type.Boolean({ description: 'Required with an empty selection.' })),
    stages: Type.Optional(
      Type.Array(Type.Number({ exclusiveMinimum: 0, maximum: 100 }), {
        maxItems: MAX_STAGES - 1,
        description:
          'The percentage of the devices that each stage reaches, rising. A last stage takes the rest. Default 1, 10, 50; with only `thingIds`, one stage.',
      }),
    ),
    watchSeconds: Type.Optional(
      Type.Integer({
        minimum: 0,
        maximum: WEEK_SECONDS,
        description: 'How long to watch a stage for crashes. Default 300.',
      }),
    ),
    stageSeconds: Type.Optional(
      Type.Integer({
        minimum: 1,
        maximum: WEEK_SECONDS,
        description: 'How long a stage waits for devices that are asleep or offline. Default 3,600.',
      }),
    ),
    maxFailures: Type.Optional(
      Type.Integer({
        minimum: 0,
        maximum: 1_000_000,
        description: 'One failure more than this halts it. Default 0.',
      }),
    ),
  },
  strict,
);
export type NewFirmwareRollout = Static<typeof NewFirmwareRollout>;

export const UPDATE_STATES = ['waiting', 'loading', 'on-trial', 'installed', 'failed', 'skipped'] as const;
export const UpdateState = Type.Enum([...UPDATE_STATES]);
export type UpdateState = Static<typeof UpdateState>;

export const RolloutState = Type.Enum(['preparing', 'running', 'halted', 'finished', 'cancelled']);
export type RolloutState = Static<typeof RolloutState>;

export const FirmwareRollout = Type.Object({
  id: Type.String(),
  version: Type.String(),
  by: Type.String(),
  startedAt: Type.Integer(),
  state: RolloutState,
  haltReason: Type.Union([Type.String(), Type.Null()]),
  stage: Type.Integer({ description: 'The latest that has begun, from 1.' }),
  stageSizes: Type.Array(Type.Integer()),
  nextStageAt: Type.Union([Type.Integer(), Type.Null()], {
    description: 'Set while a stage is being watched.',
  }),
  maxFailures: Type.Integer(),
  counts: Type.Record(UpdateState, Type.Integer()),
});
export type FirmwareRollout = Static<typeof FirmwareRollout>;
export const FirmwareRolloutList = Type.Object({ items: Type.Array(FirmwareRollout) });
export type FirmwareRolloutList = Static<typeof FirmwareRolloutList>;

/** One device in one rollout. */
export const DeviceUpdate = Type.Object({
  thingId: Type.String(),
  rolloutId: Type.String(),
  version: Type.String(),
  stage: Type.Integer({ description: '0 for a device that needed no stage.' }),
  state: UpdateState,
  reason: Type.Union([Type.String(), Type.Null()], {
    description: 'A word for why it failed or was skipped.',
  }),
  detail: Type.Union([Type.String(), Type.Null()], {
    description: 'The reason, or what it waits for, in a sentence.',
  }),
  percent: Type.Integer({ description: 'How much of the image the device has.' }),
  at: Type.Integer(),
});
export type DeviceUpdate = Static<typeof DeviceUpdate>;

export const UpdateQuery = Type.Object({
  state: Type.Optional(UpdateState),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 500, description: '100 unless given.' })),
  cursor: Type.Optional(Type.String({ maxLength: 1024 })),
});
export type UpdateQuery = Static<typeof UpdateQuery>;
export const UpdatePage = Type.Object({
  items: Type.Array(DeviceUpdate),
  cursor: Type.Optional(Type.String()),
});
export type UpdatePage = Static<typeof UpdatePage>;

export const DeviceFirmware = Type.Object({
  running: Type.Union(
    [
      Type.Object({
        board: Type.String(),
        version: Type.String({
          description: 'Empty if the image came by cable and is no published release.',
        }),
        securityVersion: Type.Integer(),
        keyId: Type.String({ description: 'Of the pinned release key. Empty for none.' }),
      }),
      Type.Null(),
    ],
    { description: 'Null until the device has said that it takes updates.' },
  ),
  updates: Type.Array(DeviceUpdate, { description: 'Newest first.' }),
});
export type DeviceFirmware = Static<typeof DeviceFirmware>;
