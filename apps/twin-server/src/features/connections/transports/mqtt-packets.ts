import { randomBytes } from 'node:crypto';
import type { IConnectPacket, IPublishPacket } from 'mqtt-packet';
import { parseDuration } from '../../../core/entities/headers.ts';
import { PUBLISH, withHeader } from '../../../link/broker/mqtt.ts';
import { endpointOf } from '../definition/endpoint.ts';
import type { Connection } from '../schemas.ts';
import type { Incoming, Outgoing, SessionOptions } from './transport.ts';

/** How long an MQTT 5 broker keeps messages for the sources while the server is away. */
const SESSION_SECONDS = 7 * 86_400;
/** A broker hangs up on a property that holds one of these. */
const FORBIDDEN = /[\p{Cc}\p{Noncharacter_Code_Point}]/gu;
const MAX_PROPERTY_LENGTH = 4096;
/** The properties of MQTT 5 that stand for headers (3.3.2.3). */
const PROPERTIES = new Map([
  ['content-type', 0x03],
  ['reply-to', 0x08],
  ['correlation-id', 0x09],
]);
const USER_PROPERTY = 0x26;

/** A byte, or a text behind its length. */
type Field = number | string;

export function asQos(qos: number | string | undefined): 0 | 1 | 2 {
  const level = Number(qos);
  return level === 1 || level === 2 ? level : 0;
}

/** Only the owner has the client id as given, and with it the broker's session and the last will. */
export function connectPacket(connection: Connection, role: SessionOptions['role']): IConnectPacket {
  const { id, connectionType, sources, specificConfig = {} } = connection;
  const { clientId = id, cleanSession, keepAlive = '30s' } = specificConfig;
  const { lastWillTopic, lastWillMessage = '', lastWillQos, lastWillRetain } = specificConfig;
  const { login } = endpointOf(connection);
  const isOwner = role === 'owner';
  const clean = !isOwner || sources.length === 0 || cleanSession === 'true';
  const will = {
    payload: Buffer.from(lastWillMessage),
    qos: asQos(lastWillQos),
    retain: lastWillRetain === 'true',
  };
  return {
    cmd: 'connect',
    protocolVersion: connectionType === 'mqtt-5' ? 5 : 4,
    clientId: isOwner ? clientId : `${clientId}-${randomBytes(4).toString('hex')}`,
    clean,
    keepalive: Math.ceil((parseDuration(keepAlive) ?? 0) / 1000),
    ...(login && { username: login.username }),
    ...(login?.password && { password: Buffer.from(login.password) }),
    ...(isOwner && lastWillTopic && { will: { topic: lastWillTopic, ...will } }),
    properties: { sessionExpiryInterval: clean ? 0 : SESSION_SECONDS },
  };
}

/** Written here, since the library takes longer over a PUBLISH than the server does over a reading. */
export function publishPacket(message: Outgoing, qos: number, id: number, isVersion5: boolean): Buffer {
  const { address, payload, headers, retain = headers['mqtt.retain'] === 'true' } = message;
  const fields: Field[] = qos > 0 ? [address, id >> 8, id & 0xff] : [address];
  if (isVersion5) fields.push(...propertiesOf(headers));
  const size = sizeOf(fields) + Buffer.byteLength(payload);
  const packet = withHeader(PUBLISH | (qos << 1) | Number(retain), size);
  let at = packet.length - size;
  for (const field of fields) {
    if (typeof field === 'number') packet[at++] = field;
    else {
      const length = packet.write(field, at + 2);
      at = packet.writeUInt16BE(length, at) + length;
    }
  }
  if (typeof payload === 'string') packet.write(payload, at);
  else packet.set(payload, at);
  return packet;
}

/** With their length before them, seven bits to a byte. */
function propertiesOf(headers: Outgoing['headers']): Field[] {
  const fields: Field[] = [];
  for (const [name, value] of Object.entries(headers)) {
    if (name.startsWith('mqtt.')) continue;
    const text = value.replace(FORBIDDEN, encodeURIComponent).slice(0, MAX_PROPERTY_LENGTH);
    const known = PROPERTIES.get(name);
    if (known === undefined) fields.push(USER_PROPERTY, name, text);
    else fields.push(known, name === 'reply-to' ? text.replace(/[+#]/g, encodeURIComponent) : text);
  }
  const digits: number[] = [];
  for (let rest = sizeOf(fields); rest > 0 || digits.length === 0; rest >>= 7)
    digits.push((rest & 0x7f) | (rest > 0x7f ? 0x80 : 0));
  return [...digits, ...fields];
}

function sizeOf(fields: readonly Field[]): number {
  let size = 0;
  for (const field of fields) size += typeof field === 'number' ? 1 : 2 + Buffer.byteLength(field);
  return size;
}

export function incomingOf(packet: IPublishPacket, isInBacklog: boolean): Incoming {
  const { topic, payload, qos, retain, dup, properties = {} } = packet;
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
  return {
    address: topic,
    payload: Buffer.from(payload),
    headers,
    isRetained: retain,
    hasWaited: dup || (isInBacklog && qos > 0),
  };
}
