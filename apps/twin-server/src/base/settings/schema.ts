import {
  addressRanges,
  groupRoles,
  host,
  integer,
  type Kind,
  matching,
  oneOf,
  onOff,
  origins,
  path,
  port,
  text,
  url,
} from './kinds.ts';
import { PASSWORD_LENGTH } from './password-length.ts';

export interface Setting<Value> {
  readonly kind: Kind<Value>;
  readonly about: string;
  /** Written as a user would write it. */
  readonly fallback?: string;
  /** A wrong value is not repeated in the message, since it may hold a password. */
  readonly secret?: true;
}

const brokerUrl = url('mqtt', 'mqtts', 'ws', 'wss');

/** Every setting, once. Flags, environment variables and docs/settings.md are derived from this. */
export const schema = {
  dataDir: { kind: path, fallback: './twinseal-data', about: 'Folder for databases, keys and certificates.' },
  databaseUrl: {
    kind: matching('url', /^postgres(?:ql)?:\/\//, 'a URL that starts with postgres://'),
    secret: true,
    about: 'PostgreSQL database to use instead of SQLite. Several servers can share it.',
  },
  acceptDataLoss: {
    kind: onOff,
    fallback: 'false',
    about: 'Start even though a database file of the data folder is gone, and make it anew.',
  },
  masterKey: {
    kind: text,
    secret: true,
    about: 'Key that encrypts device keys at rest. Without it, a key file is made in the data folder.',
  },
  nextMasterKey: {
    kind: text,
    secret: true,
    about: 'The new master key, while you change from the one above.',
  },
  adminPassword: {
    kind: matching(
      'password',
      new RegExp(`^.{${PASSWORD_LENGTH.least},${PASSWORD_LENGTH.most}}$`, 'su'),
      `${PASSWORD_LENGTH.least} to ${PASSWORD_LENGTH.most} characters long`,
    ),
    secret: true,
    about: 'Password of the user admin, read at the first start only. Without it, one is made and shown.',
  },
  minPasswordLength: {
    kind: integer('characters', PASSWORD_LENGTH.least, 64),
    fallback: String(PASSWORD_LENGTH.least),
    about: 'Least length of a new password. A weak one that passes is accepted with a warning.',
  },

  httpHost: { kind: host, fallback: '127.0.0.1', about: 'Address of the API and the dashboard.' },
  httpPort: { kind: port, fallback: '8080', about: 'Port of the API and the dashboard; 0 picks a free one.' },
  publicUrl: {
    kind: url('http', 'https'),
    about: 'Address at which browsers reach a server behind a proxy.',
  },
  trustProxy: {
    kind: addressRanges,
    about: 'Proxies whose X-Forwarded-* headers are believed.',
  },

  corsOrigins: {
    kind: origins,
    about: 'Web apps on other origins that may call the API, with a token of their own.',
  },
  modelOrigins: {
    kind: origins,
    about: 'Hosts from which W3C Thing Models may be fetched. Without it, none is.',
  },

  oidcIssuer: {
    kind: matching(
      'url',
      /^(?:https:\/\/[\w.-]+|http:\/\/(?:localhost|127\.0\.0\.1))(?::\d{1,5})?(?:\/[^\s?#]*)?$/,
      'a URL that starts with https://, or with http:// on this computer',
    ),
    about: 'OpenID Connect provider for the company login and for JWT bearers.',
  },
  oidcClientId: { kind: text, about: "This server's client at that provider." },
  oidcClientSecret: { kind: text, secret: true, about: 'Secret of that client, unless it is a public one.' },
  oidcAudience: { kind: text, about: 'Audience that a JWT bearer must name. Without it, the client id.' },
  oidcRoles: {
    kind: groupRoles,
    about:
      'Who is let in, by group, such as it=admin,field=operator,*=viewer. Without it, everyone is, with no role.',
  },
  oidcGroupsClaim: {
    kind: text,
    fallback: 'groups',
    about: "Claim that lists a user's groups. It may be a path, such as realm_access.roles.",
  },
  oidcSubjectPrefix: {
    kind: matching(
      'name',
      /^(?!(?:local|role|device|removed)$)[a-z][\w-]{0,31}$/,
      'a short word other than local, role, device and removed',
    ),
    fallback: 'oidc',
    about: 'Policies name a company user as PREFIX:SUB, and a group as PREFIX-group:NAME.',
  },

  mqttHost: { kind: host, fallback: '0.0.0.0', about: 'Address of the embedded broker.' },
  mqttPort: { kind: port, fallback: '1883', about: 'Port of the embedded broker; 0 picks a free one.' },
  topicPrefix: {
    kind: matching(
      'topic',
      /^(?=.{1,32}$)[\w.-]+(?:\/[\w.-]+)*$/,
      'an MQTT topic of up to 32 plain characters',
    ),
    fallback: 'twinseal',
    about: 'Start of every MQTT topic. Bundles hold it, so choose it before you register devices.',
  },
  brokerUrl: {
    kind: brokerUrl,
    secret: true,
    about: "Outside broker to use instead of the embedded one, with the server's own login if it needs one.",
  },
  brokerCaFile: { kind: path, about: 'PEM file of the CA of the outside broker. Bundles pin it.' },
  brokerCertFile: {
    kind: path,
    about: "PEM file of the server's client certificate for the outside broker.",
  },
  brokerKeyFile: { kind: path, about: 'PEM file of the private key of that certificate.' },
  deviceBrokerUrl: {
    kind: brokerUrl,
    secret: true,
    about: "Broker address in bundles. Without it: the outside broker, or this computer's LAN address.",
  },
  deviceBrokerUsername: { kind: text, about: 'Login that bundles carry for the outside broker.' },
  deviceBrokerPassword: { kind: text, secret: true, about: 'Password of that login.' },

  tls: { kind: onOff, fallback: 'false', about: 'Serve HTTPS and MQTTS, with certificates from a local CA.' },
  tlsNames: {
    kind: matching('names', /^[\w.:*-]+(?:,[\w.:*-]+)*$/, 'host names or IP addresses, with commas'),
    about: "Names for the local CA's certificate to cover, besides this computer's own and those set above.",
  },
  tlsCertFile: { kind: path, about: 'Your own PEM certificate chain. Turns TLS on.' },
  tlsKeyFile: { kind: path, about: 'PEM private key of that certificate.' },
  tlsCaFile: { kind: path, about: 'PEM file of the CA behind that certificate. Bundles pin it.' },

  historyDays: { kind: integer('days', 1, 36500), fallback: '90', about: 'How long readings are kept.' },
  summaryDays: {
    kind: integer('days', 1, 36500),
    fallback: '730',
    about: 'How long hourly summaries and the causes of gaps are kept. They never go before the readings.',
  },
  historySeries: {
    kind: integer('series', 10, 1_000_000),
    fallback: '10000',
    about:
      'How many properties of one thing have a history. Beyond it, those with the fewest points lose theirs.',
  },
  revisionHours: {
    kind: integer('hours', 1, 87600),
    fallback: '24',
    about: 'How long earlier revisions of things and policies stay readable.',
  },
  auditDays: { kind: integer('days', 1, 36500), fallback: '365', about: 'How long the audit log is kept.' },

  alertDays: {
    kind: integer('days', 1, 36500),
    fallback: '365',
    about: 'How long resolved alerts are kept.',
  },
  maxAlertsPerRule: {
    kind: integer('count', 1, 1_000_000),
    fallback: '2000',
    about: 'Most alerts that one rule has open on one server. All rules together may have ten times as many.',
  },
  smtpUrl: {
    kind: url('smtp', 'smtps'),
    secret: true,
    about: 'Mail server for alerts, with its login if it needs one.',
  },
  mailFrom: {
    kind: matching('address', /^[^\r\n]*[^\s@<]@[^\s@>]+>?$/, 'an address such as twinseal@example.org'),
    about: 'Sender of that mail.',
  },

  userRate: {
    kind: integer('requests', 1, 1_000_000),
    fallback: '20000',
    about: "Requests a second for each user, on each server. Ten seconds' worth may come at once.",
  },
  userShare: {
    kind: integer('percent', 1, 100),
    fallback: '50',
    about: "Percentage of a server's time that one user may take while others are at work.",
  },
  userBuffer: {
    kind: integer('MiB', 1, 100_000),
    fallback: '64',
    about: "MiB of memory for one user's unread answers and unfinished uploads.",
  },
  userQuota: {
    kind: integer('MiB', 1, 1_000_000_000),
    fallback: '64',
    about: 'MiB of room for the things and policies made by each user who has no role in the whole fleet.',
  },
  operatorQuota: {
    kind: integer('MiB', 1, 1_000_000_000),
    fallback: '1024',
    about: 'The same for each operator of the whole fleet. Admins have no quota.',
  },

  demo: { kind: onOff, fallback: 'false', about: 'Run a small fleet of simulated devices.' },
  mapTileUrl: {
    kind: url('http', 'https'),
    about: 'Map tiles for the dashboard, such as https://tile.openstreetmap.org/{z}/{x}/{y}.png.',
  },
  mapAttribution: { kind: text, about: 'Credit for those tiles, shown on the map as plain text.' },
  logLevel: {
    kind: oneOf('level', ['trace', 'debug', 'info', 'warn', 'error', 'silent']),
    fallback: 'info',
    about: 'Least severe kind of log line to write.',
  },
} as const satisfies Record<string, Setting<unknown>>;
