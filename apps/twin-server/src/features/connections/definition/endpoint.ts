import { X509Certificate } from 'node:crypto';
import { type ConnectionOptions, createSecureContext } from 'node:tls';
import { ApiError } from '../../../base/errors.ts';
import type { Connection, ConnectionType } from '../schemas.ts';
import { misconfigured } from './refusal.ts';

type Schemes = Record<string, { readonly port: number; readonly isSecure?: true }>;

const MQTT: Schemes = {
  tcp: { port: 1883 },
  mqtt: { port: 1883 },
  ssl: { port: 8883, isSecure: true },
  mqtts: { port: 8883, isSecure: true },
};
const SCHEMES: Record<ConnectionType, Schemes> = {
  mqtt: MQTT,
  'mqtt-5': MQTT,
  kafka: { tcp: { port: 9092 }, ssl: { port: 9093, isSecure: true } },
  'http-push': { http: { port: 80 }, https: { port: 443, isSecure: true } },
};

/** Where a connection leads, and how it logs in there. */
export interface Endpoint {
  readonly host: string;
  readonly port: number;
  /** Empty, or a path without a slash at its end. */
  readonly path: string;
  readonly login: { readonly username: string; readonly password: string } | undefined;
  readonly tls: Pick<ConnectionOptions, 'ca' | 'cert' | 'key' | 'rejectUnauthorized'> | undefined;
}

/** It never quotes the URI, which may hold a password. */
function invalidUri(fault: string): ApiError {
  return new ApiError(
    400,
    'connectivity:connection.uri.invalid',
    `The uri ${fault}.`,
    'It looks like tcp://user:password@host:1883. In a login, write % as %25, / as %2F, ? as %3F and # as %23.',
  );
}

export function endpointOf(connection: Connection): Endpoint {
  const { connectionType, uri, credentials } = connection;
  const schemes = SCHEMES[connectionType];
  const url = URL.parse(uri);
  const scheme = Object.entries(schemes).find(([name]) => `${name}:` === url?.protocol)?.[1];
  if (!url?.hostname || scheme === undefined || url.port === '0') {
    const starts = Object.keys(schemes).map((name) => `${name}://`);
    throw invalidUri(`must start with ${starts.join(' or ')}, followed by a host and a port`);
  }
  if (url.search || url.hash || url.pathname.includes('@'))
    throw invalidUri('cannot hold a query, # or a second @');
  const { type, username, password } = credentials ?? {};
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port) || scheme.port,
    path: url.pathname.replace(/\/$/, ''),
    login: type === 'plain' ? { username: username ?? '', password: password ?? '' } : loginIn(url),
    tls: scheme.isSecure && tlsOf(connection),
  };
}

function loginIn({ username, password }: URL): Endpoint['login'] {
  if (username === '' && password === '') return undefined;
  try {
    return { username: decodeURIComponent(username), password: decodeURIComponent(password) };
  } catch {
    throw invalidUri('has a % in its login that starts no escape');
  }
}

function tlsOf({ ca, credentials, validateCertificates }: Connection): Endpoint['tls'] {
  const { cert, key } = credentials ?? {};
  return { rejectUnauthorized: validateCertificates, ...(ca && { ca }), ...(cert && key && { cert, key }) };
}

export function checkCertificates(connection: Connection): void {
  const { ca, credentials } = connection;
  const { tls } = endpointOf(connection);
  if (tls === undefined && (ca || credentials?.type === 'client-cert')) {
    throw misconfigured('Certificates need a uri with TLS, such as ssl:// or https://.');
  }
  try {
    if (ca) new X509Certificate(ca);
    if (tls) createSecureContext(tls);
  } catch {
    throw misconfigured(
      '"ca", "cert" and "key" must be in PEM, and the key must be that of the certificate.',
    );
  }
}
