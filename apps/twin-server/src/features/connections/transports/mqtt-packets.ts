import { randomBytes } from 'node:crypto';
import type { IClientOptions, IClientPublishOptions, IPublishPacket } from 'mqtt';
import { parseDuration } from '../../../core/entities/headers.ts';
import { endpointOf, serverNameOf } from '../definition/endpoint.ts';
import type { Connection } from '../schemas.ts';
import { CONNECT_TIMEOUT_MS, type Incoming, type Outgoing, type SessionOptions } from './transport.ts';

/** How long an MQTT 5 broker keeps messages for the sources while the server is away. */
const SESSION_SECONDS = 7 * 86_400;
const MAX_PACKET_BYTES = 4 * 1024 * 1024;
/** A broker hangs up on a property that holds one of these. */
const FORBIDDEN = /[\p{Cc}\p{Noncharacter_Code_Point}]/gu;

export function asQos(qos: number | string | undefined): 0 | 1 | 2 {
  const level = Number(qos);
  return level === 1 || level === 2 ? level : 0;
}

/** Only the owner has the client id as given, and with it the broker's session and the last will. */
export function connectOptions(connection: Connection, role: SessionOptions['role']): IClientOptions {
  const { id, connectionType, sources, specificConfig = {} } = connection;
  const { clientId = id, cleanSession, keepAlive = '30s' } = specificConfig;
  const { lastWillTopic, lastWillMessage = '', lastWillQos, lastWillRetain } = specificConfig;
  const endpoint = endpointOf(connection);
  const { host, port, login, tls } = endpoint;
  const isOwner = role === 'owner';
  const clean = !isOwner || sources.length === 0 || cleanSession === 'true';
  const will = {
    payload: Buffer.from(lastWillMessage),
    qos: asQos(lastWillQos),
    retain: lastWillRetain === 'true',
  };
  return {
    protocol: tls ? 'mqtts' : 'mqtt',
    host,
    port,
    ...(login && { username: login.username }),
    ...(login?.password && { password: login.password }),
    ...(tls && { ...(tls as IClientOptions), ...serverNameOf(endpoint) }),
    clientId: isOwner ? clientId : `${clientId}-${randomBytes(4).toString('hex')}`,
    clean,
    keepalive: Math.ceil((parseDuration(keepAlive) ?? 0) / 1000),
    ...(isOwner && lastWillTopic && { will: { topic: lastWillTopic, ...will } }),
    ...(connectionType === 'mqtt-5' && {
      protocolVersion: 5,
      properties: { sessionExpiryInterval: clean ? 0 : SESSION_SECONDS, maximumPacketSize: MAX_PACKET_BYTES },
    }),
    connectTimeout: CONNECT_TIMEOUT_MS,
    reconnectPeriod: 0,
    writeCache: false,
    // Its debug log would print the login, and costs time on every packet.
    log: () => {},
  };
}

/** As in Ditto, the headers `mqtt.qos` and `mqtt.retain` decide, and MQTT 5 carries the others as properties. */
export function publishOptions(
  { headers, qos, retain }: Outgoing,
  isVersion5: boolean,
): IClientPublishOptions {
  const options = {
    qos: asQos(headers['mqtt.qos'] ?? qos),
    retain: retain ?? headers['mqtt.retain'] === 'true',
  };
  if (!isVersion5) return options;
  const properties: IClientPublishOptions['properties'] = {};
  for (const [name, value] of Object.entries(headers)) {
    const text = value.replace(FORBIDDEN, encodeURIComponent);
    if (name === 'correlation-id') properties.correlationData = Buffer.from(value);
    else if (name === 'content-type') properties.contentType = text;
    else if (name === 'reply-to') properties.responseTopic = text.replace(/[+#]/g, encodeURIComponent);
    else if (!name.startsWith('mqtt.'))
      properties.userProperties = { ...properties.userProperties, [name]: text };
  }
  return { ...options, properties };
}

export function incomingOf({ topic, payload, qos, retain, properties = {} }: IPublishPacket): Incoming {
  const { userProperties = {}, correlationData, responseTopic, contentType } = properties;
  const headers = {
    ...Object.fromEntries(
      Object.entries(userProperties).map(([name, value]) => [name.toLowerCase(), String(value)]),
    ),
    ...(correlationData && { 'correlation-id': correlationData.toString() }),
    ...(responseTopic && { 'reply-to': responseTopic }),
    ...(contentType && { 'content-type': contentType }),
    'mqtt.topic': topic,
    'mqtt.qos': String(qos),
    'mqtt.retain': String(retain),
  };
  return { address: topic, payload: Buffer.from(payload), headers, isRetained: retain };
}
