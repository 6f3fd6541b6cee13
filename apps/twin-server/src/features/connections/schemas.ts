import { type Static, Type } from 'typebox';

/** Stands for a secret in every answer. Sent back unchanged, it keeps the stored one. */
export const MASK = '*****';

export const CONNECTION_TYPES = ['mqtt', 'mqtt-5', 'kafka', 'http-push'] as const;
export type ConnectionType = (typeof CONNECTION_TYPES)[number];

const Texts = Type.Array(Type.String());
const TextMap = Type.Record(Type.String(), Type.String());
const Options = Type.Record(Type.String(), Type.Unknown());

const authorizationContext = Type.Array(Type.String(), {
  description: 'The policy subjects under which it acts, such as `role:viewer`.',
});
const payloadMapping = Type.Optional(
  Type.Array(Type.String(), { description: 'Mapping engines, or keys of `mappingDefinitions`.' }),
);

export const Source = Type.Object({
  addresses: Texts,
  consumerCount: Type.Integer(),
  qos: Type.Optional(Type.Integer()),
  authorizationContext,
  enforcement: Type.Optional(Type.Object({ input: Type.String(), filters: Texts })),
  acknowledgementRequests: Type.Optional(
    Type.Object({ includes: Texts, filter: Type.Optional(Type.String()) }),
  ),
  headerMapping: TextMap,
  payloadMapping,
  replyTarget: Type.Object({
    address: Type.String(),
    headerMapping: TextMap,
    expectedResponseTypes: Texts,
    enabled: Type.Boolean(),
  }),
  declaredAcks: Type.Optional(Texts),
});
export type Source = Static<typeof Source>;

export const Target = Type.Object({
  address: Type.String(),
  topics: Type.Array(Type.String(), { description: 'Such as `_/_/things/twin/events?filter=…`.' }),
  qos: Type.Optional(Type.Integer()),
  authorizationContext,
  issuedAcknowledgementLabel: Type.Optional(Type.String()),
  headerMapping: TextMap,
  payloadMapping,
});
export type Target = Static<typeof Target>;

/** A connection in Ditto's shape, with its defaults filled in. */
export const Connection = Type.Object({
  id: Type.String(),
  name: Type.Union([Type.String(), Type.Null()]),
  connectionType: Type.Enum(CONNECTION_TYPES),
  connectionStatus: Type.Enum(['open', 'closed', 'unknown']),
  uri: Type.String(),
  sources: Type.Array(Source),
  targets: Type.Array(Target),
  clientCount: Type.Integer(),
  failoverEnabled: Type.Boolean(),
  validateCertificates: Type.Boolean(),
  processorPoolSize: Type.Integer(),
  specificConfig: Type.Optional(TextMap),
  mappingDefinitions: Type.Optional(
    Type.Record(Type.String(), Type.Object({ mappingEngine: Type.String(), options: Options })),
  ),
  credentials: Type.Optional(Type.Record(Type.String(), Type.Union([Type.String(), Type.Null()]))),
  ca: Type.Optional(Type.String()),
  tags: Texts,
});
export type Connection = Static<typeof Connection>;

export const LogEntry = Type.Object({
  correlationId: Type.String(),
  timestamp: Type.String(),
  category: Type.Enum(['connection', 'source', 'target', 'response']),
  type: Type.String(),
  level: Type.Enum(['success', 'failure']),
  message: Type.String(),
  address: Type.Optional(Type.String()),
  entityType: Type.Optional(Type.String()),
  entityId: Type.Optional(Type.String()),
});
export type LogEntry = Static<typeof LogEntry>;

const Instant = Type.Union([Type.String(), Type.Null()]);

export const ConnectionLogs = Type.Object({
  connectionId: Type.String(),
  connectionLogs: Type.Array(LogEntry),
  enabledSince: Instant,
  enabledUntil: Instant,
});
export type ConnectionLogs = Static<typeof ConnectionLogs>;

/** A connection and how it fares, for the dashboard. */
export const ConnectionSummary = Type.Object({
  connection: Connection,
  revision: Type.Integer(),
  state: Type.Enum(['open', 'connecting', 'failed', 'closed']),
  problem: Type.Optional(Type.String()),
  lagMs: Type.Number({ description: 'The age of the oldest change that a target has not sent yet.' }),
  lostAt: Type.Optional(
    Type.Number({
      description: 'When a target last lost a change: it was refused, or left the feed unread.',
    }),
  ),
  lastHour: Type.Object({ sent: Type.Integer(), received: Type.Integer(), failed: Type.Integer() }),
});
export type ConnectionSummary = Static<typeof ConnectionSummary>;

export const ConnectionOverview = Type.Object({
  items: Type.Array(ConnectionSummary),
  deviceBrokers: Type.Array(Type.String(), {
    description: "Each `host:port` under which the devices' own broker is known.",
  }),
});
export type ConnectionOverview = Static<typeof ConnectionOverview>;
