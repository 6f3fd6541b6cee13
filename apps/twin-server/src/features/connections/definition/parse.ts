import { ApiError } from '../../../base/errors.ts';
import type { Json } from '../../../base/json/json.ts';
import { missingField, quote } from '../../../base/json/keys.ts';
import {
  CONNECTION_TYPES,
  type Connection,
  type ConnectionType,
  type Source,
  type Target,
} from '../schemas.ts';
import { Fields } from './fields.ts';
import { misconfigured } from './refusal.ts';

const RESPONSE_TYPES = ['response', 'error', 'nack'];
const UNSUPPORTED_TYPES = ['amqp-091', 'amqp-10', 'hono'];

export function checkConnectionId(id: string): string {
  if (/^[\w:-]{1,80}$/.test(id)) return id;
  throw new ApiError(
    400,
    'connectivity:connection.id.invalid',
    `${quote(id)} is not a valid connection id.`,
    'An id has up to 80 letters, digits, dashes, underscores and colons.',
  );
}

/** Reads a connection's shape and fills in Ditto's defaults. As there, an unknown field is left out. */
export function parseConnection(id: string, json: Json | undefined): Connection {
  const fields = new Fields(json);
  if (UNSUPPORTED_TYPES.includes(fields.requiredText('connectionType'))) {
    throw misconfigured(`This server has only the connection types ${CONNECTION_TYPES.join(', ')}.`);
  }
  const connectionType = fields.choice('connectionType', CONNECTION_TYPES);
  if (connectionType === undefined) throw missingField('connectionType');
  if (fields.object('sshTunnel')?.flag('enabled')) throw misconfigured('This server opens no SSH tunnels.');
  if (fields.object('mappingContext')) {
    throw misconfigured(
      '"mappingContext" is not supported.',
      'Use "mappingDefinitions" and "payloadMapping".',
    );
  }
  return defined({
    id,
    name: fields.text('name') ?? null,
    connectionType,
    connectionStatus: fields.choice('connectionStatus', ['open', 'closed', 'unknown']) ?? 'unknown',
    uri: fields.requiredText('uri'),
    sources: fields.objects('sources').map((source) => parseSource(source, connectionType)),
    targets: fields.objects('targets').map(parseTarget),
    clientCount: fields.integer('clientCount') ?? 1,
    failoverEnabled: fields.flag('failoverEnabled') ?? true,
    validateCertificates: fields.flag('validateCertificates') ?? true,
    processorPoolSize: fields.integer('processorPoolSize') ?? 1,
    specificConfig: unlessEmpty(fields.textMap('specificConfig')),
    mappingDefinitions: unlessEmpty(parseMappings(fields.object('mappingDefinitions'))),
    credentials: parseCredentials(fields.object('credentials')),
    ca: fields.text('ca'),
    tags: fields.texts('tags') ?? [],
  });
}

function parseSource(fields: Fields, type: ConnectionType): Source {
  const passOn = (...names: string[]): Record<string, string> =>
    Object.fromEntries(type === 'kafka' ? names.map((name) => [name, `{{header:${name}}}`]) : []);
  const enforcement = fields.object('enforcement');
  const requests = fields.object('acknowledgementRequests');
  const reply = fields.object('replyTarget');
  return defined({
    addresses: fields.texts('addresses') ?? [],
    consumerCount: fields.integer('consumerCount') ?? 1,
    qos: fields.integer('qos'),
    authorizationContext: fields.texts('authorizationContext') ?? [],
    enforcement: enforcement && {
      input: enforcement.requiredText('input'),
      filters: enforcement.texts('filters') ?? [],
    },
    acknowledgementRequests:
      requests && defined({ includes: requests.texts('includes') ?? [], filter: requests.text('filter') }),
    headerMapping: fields.textMap('headerMapping') ?? passOn('reply-to', 'content-type', 'correlation-id'),
    payloadMapping: unlessEmpty(fields.texts('payloadMapping')),
    replyTarget: {
      address: reply?.text('address') ?? '{{header:reply-to}}',
      headerMapping: reply?.textMap('headerMapping') ?? passOn('content-type', 'correlation-id'),
      expectedResponseTypes: (reply?.texts('expectedResponseTypes') ?? ['response', 'error']).filter((kind) =>
        RESPONSE_TYPES.includes(kind),
      ),
      enabled: reply?.flag('enabled') ?? true,
    },
    declaredAcks: unlessEmpty(fields.texts('declaredAcks')),
  });
}

function parseTarget(fields: Fields): Target {
  return defined({
    address: fields.requiredText('address'),
    topics: fields.texts('topics') ?? [],
    qos: fields.integer('qos'),
    authorizationContext: fields.texts('authorizationContext') ?? [],
    issuedAcknowledgementLabel: fields.text('issuedAcknowledgementLabel'),
    headerMapping: fields.textMap('headerMapping') ?? {},
    payloadMapping: unlessEmpty(fields.texts('payloadMapping')),
  });
}

function parseMappings(all: Fields | undefined): Connection['mappingDefinitions'] {
  const entries = Object.keys(all?.json ?? {}).flatMap((alias) => {
    const fields = all?.object(alias);
    if (fields === undefined) return [];
    if (fields.object('incomingConditions') || fields.object('outgoingConditions')) {
      throw misconfigured(
        `The mapping ${quote(alias)} has conditions, which this server does not evaluate.`,
        'Give each kind of message a source or a target of its own.',
      );
    }
    const options = fields.object('options')?.json ?? {};
    return [[alias, { mappingEngine: fields.requiredText('mappingEngine'), options }]];
  });
  return Object.fromEntries(entries);
}

function parseCredentials(fields: Fields | undefined): Connection['credentials'] {
  if (fields === undefined) return undefined;
  const type = fields.requiredText('type');
  const texts = (...names: string[]): Record<string, string> =>
    Object.fromEntries(names.map((name) => [name, fields.requiredText(name)]));
  if (type === 'client-cert') return { type, ...texts('cert', 'key') };
  if (type === 'plain') return { type, ...texts('username', 'password') };
  if (type === 'oauth-client-credentials') {
    const required = texts('tokenEndpoint', 'clientId', 'clientSecret', 'requestedScopes');
    return { type, ...required, audience: fields.text('audience') ?? null };
  }
  throw misconfigured(
    `Credentials of the type ${quote(type)} are not supported.`,
    'The types are plain, client-cert and oauth-client-credentials.',
  );
}

function unlessEmpty<Value extends object>(value: Value | undefined): Value | undefined {
  return value && Object.keys(value).length > 0 ? value : undefined;
}

type Defined<Shape> = { [Key in keyof Shape]: Exclude<Shape[Key], undefined> };

/** Leaves out the optional fields that were not given. */
function defined<Shape extends object>(shape: Shape): Defined<Shape> {
  return Object.fromEntries(
    Object.entries(shape).filter(([, value]) => value !== undefined),
  ) as Defined<Shape>;
}
