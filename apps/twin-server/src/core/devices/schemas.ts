import { type Static, Type } from 'typebox';
import { OrNull } from '../../base/json/or-null.ts';
import { SiteId } from '../sites/schemas.ts';
import { TypeId } from '../types/schemas.ts';

const strict = { additionalProperties: false } as const;

export const ThingId = Type.String({ minLength: 1, maxLength: 256 });
export const ThingParams = Type.Object({ thingId: Type.String() });

export const Suite = Type.Enum(['ascon-aead128', 'aes-128-gcm']);
export type Suite = Static<typeof Suite>;

const BrokerUrl = Type.String({ maxLength: 255, description: 'The broker address that the bundle holds.' });
const RotationPeriod = Type.Integer({ minimum: 1, maximum: 3650 });
const Passphrase = Type.String({ minLength: 8, maxLength: 256 });

/** `POST /api/fleet/devices` answers 201 with the bundle. */
export const Registration = Type.Object(
  {
    thingId: ThingId,
    siteId: Type.Optional(SiteId),
    typeId: Type.Optional(TypeId),
    attributes: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
    suite: Type.Optional(Suite),
    simulated: Type.Optional(Type.Boolean()),
    brokerUrl: Type.Optional(BrokerUrl),
    rotateEveryDays: Type.Optional(RotationPeriod),
  },
  strict,
);
export type Registration = Static<typeof Registration>;

/** `POST /api/fleet/devices/batch` registers all or none, and answers 201 with `{items: bundles}`. */
export const Registrations = Type.Object(
  { devices: Type.Array(Registration, { minItems: 1, maxItems: 1000 }) },
  strict,
);

/** `GET /api/fleet/broker-address`: what new bundles hold, and this computer's other addresses. */
export const BrokerAddress = Type.Object({
  url: Type.String(),
  alternatives: Type.Array(Type.String()),
  /** True when only programs on the server's own computer can reach `url`. */
  loopback: Type.Boolean(),
});
export type BrokerAddress = Static<typeof BrokerAddress>;

/** `PATCH /api/fleet/devices/{thingId}` answers with the `KeyStatus`. Null goes back to the default. */
export const DeviceChanges = Type.Object(
  {
    brokerUrl: Type.Optional(OrNull(BrokerUrl)),
    rotateEveryDays: Type.Optional(OrNull(RotationPeriod)),
    keyHolders: Type.Optional(
      Type.Array(
        Type.String({
          pattern: '^[^:]+:.',
          maxLength: 200,
          description: 'A policy subject, such as local:alice.',
        }),
        { maxItems: 32 },
      ),
    ),
  },
  strict,
);
export type DeviceChanges = Static<typeof DeviceChanges>;

/** `POST /api/fleet/devices/{thingId}/bundle` answers with the bundle, locked if there is a passphrase. */
export const BundleRequest = Type.Object({ passphrase: Type.Optional(Passphrase) }, strict);

/** All that a device needs to connect, as docs/keys.md describes it. */
export const KeyBundle = Type.Object({
  format: Type.Literal('twinseal-bundle'),
  version: Type.Literal(1),
  thingId: Type.String(),
  handle: Type.String(),
  suite: Suite,
  keyVersion: Type.Integer(),
  key: Type.String(),
  broker: Type.Object({
    url: Type.String(),
    topicPrefix: Type.String(),
    username: Type.Optional(Type.String()),
    password: Type.Optional(Type.String()),
    ca: Type.Optional(Type.String()),
  }),
});

export const LockedKeyBundle = Type.Object(
  { format: Type.Literal('twinseal-locked-bundle') },
  { description: 'A bundle under a passphrase.' },
);

/** The answer to `POST …/rotate` and `…/revoke`. `POST …/reissue` answers with a new bundle. */
export const KeyStatus = Type.Object({
  handle: Type.String(),
  suite: Suite,
  state: Type.Enum(['active', 'rotation-wished', 'rotation-pending', 'revoked']),
  keyVersion: Type.Integer(),
  ownKey: Type.Optional(
    Type.Boolean({ description: 'The device made its key itself, so it has no bundle.' }),
  ),
  keySince: Type.Number(),
  issuedAt: Type.Number(),
  revokedAt: OrNull(Type.Number()),
  rotateEveryDays: OrNull(Type.Integer()),
  nextRotationAt: OrNull(Type.Number()),
  brokerUrl: Type.String(),
  keyHolders: Type.Array(Type.String()),
});
export type KeyStatus = Static<typeof KeyStatus>;

/**
 * `POST /api/fleet/devices/import` takes the file's bytes as `text/csv`. With `preview` it answers 200
 * with an `ImportPreview` and changes nothing. Otherwise it answers 201 with `{count, items: bundles}`,
 * or a zip of bundles for `Accept: application/zip`; or 400 with an error that has `problems`.
 */
export const ImportQuery = Type.Object({
  preview: Type.Optional(Type.Boolean()),
  siteId: Type.Optional(SiteId),
  typeId: Type.Optional(TypeId),
  siteColumn: Type.Optional(
    Type.String({
      maxLength: 256,
      description: "The column with each device's site, by id or name. An empty cell means `siteId`.",
    }),
  ),
  suite: Type.Optional(Suite),
  brokerUrl: Type.Optional(BrokerUrl),
  encoding: Type.Optional(
    Type.String({
      maxLength: 40,
      description: 'Such as windows-1251. UTF-8, UTF-16 and Windows-1252 need not be named.',
    }),
  ),
  numberColumns: Type.Optional(
    Type.Array(Type.String({ maxLength: 1000 }), {
      maxItems: 100,
      description: 'A column whose values become numbers. Repeat it for several.',
    }),
  ),
});
export type ImportQuery = Static<typeof ImportQuery>;
export type ImportOptions = Pick<
  ImportQuery,
  'encoding' | 'numberColumns' | 'siteId' | 'siteColumn' | 'typeId'
>;

const ImportRow = Type.Object({
  row: Type.Integer(),
  thingId: Type.String(),
  siteId: Type.Optional(Type.String()),
  attributes: Type.Record(Type.String(), Type.Union([Type.String(), Type.Number()])),
});
export type ImportRow = Static<typeof ImportRow>;

export const ImportProblem = Type.Object({ row: Type.Integer(), message: Type.String() });
export type ImportProblem = Static<typeof ImportProblem>;

export const ImportPreview = Type.Object({
  encoding: Type.String(),
  delimiter: Type.String(),
  /** The attributes that the columns become. */
  columns: Type.Array(Type.String()),
  /** Those that hold numbers alone. They stay text unless `numberColumns` names them. */
  numericColumns: Type.Array(Type.String()),
  count: Type.Integer(),
  /** The first 100 rows. `exists` marks a thing that is there already and would be adopted. */
  rows: Type.Array(Type.Object({ ...ImportRow.properties, exists: Type.Boolean() })),
  problemCount: Type.Integer(),
  /** The first 100 problems. */
  problems: Type.Array(ImportProblem),
});
export type ImportPreview = Static<typeof ImportPreview>;

export const LegacyVariant = Type.Enum(['ascon-128', 'ascon-128a']);
export type LegacyVariant = Static<typeof LegacyVariant>;
