import { ApiError } from '../../base/errors.ts';
import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import { invalidJson, missingField, quote } from '../../base/json/keys.ts';
import { formatPointer, type Path, parsePointer } from '../../base/json/pointer.ts';
import { mailboxOf } from '../../core/signals/address.ts';
import { errorTopicOf, parseTopic, type Topic } from './topic.ts';

/** One frame of Ditto's protocol from a client. */
export interface Envelope {
  readonly topic: Topic;
  readonly headers: JsonObject;
  readonly path: Path;
  readonly value: Json | undefined;
  readonly fields: string | undefined;
  /** Present in a response. */
  readonly status: number | undefined;
}

/** One frame of Ditto's protocol from the server. */
export interface Frame {
  readonly topic: string;
  readonly headers: Readonly<Record<string, Json | undefined>>;
  readonly path: string;
  readonly value?: Json | ApiError | undefined;
  readonly fields?: string | undefined;
  readonly extra?: JsonObject | undefined;
  /** Of a response. */
  readonly status?: number | undefined;
  /** Of a twin event. */
  readonly revision?: number | undefined;
  readonly timestamp?: string | undefined;
}

const THING_PATH =
  /^\/(?:|policyId|definition|attributes(?:\/.+)?|features(?:\/[^/]+(?:\/definition|\/(?:properties|desiredProperties)(?:\/.+)?)?)?)$/s;
const POLICY_PATH = /^\/(?:|(?:entries|imports)(?:\/.+)?)$/s;

export function readEnvelope(frame: JsonObject, headers: JsonObject): Envelope {
  const topic = parseTopic(requiredText(frame, 'topic'));
  const path = parsePointer(requiredText(frame, 'path'));
  const { value, status } = frame;
  if (status !== undefined && !isFinalStatus(status))
    throw invalidJson('The status must be from 200 to 599.');
  if (status === undefined && !fits(topic, path)) {
    const message = `The path ${quote(formatPointer(path))} does not go with the topic ${quote(topic.text)}.`;
    throw new ApiError(400, 'protocoladapter:unknown.path', message);
  }
  return { topic, headers, path, value, status, fields: optionalText(frame, 'fields') };
}

function isFinalStatus(status: Json): status is number {
  return typeof status === 'number' && Number.isInteger(status) && status >= 200 && status <= 599;
}

function fits({ group, criterion, action }: Topic, path: Path): boolean {
  if (criterion === 'messages') return mailboxOf(path) !== undefined;
  if (action === 'create' || criterion === 'search') return path.length === 0;
  return criterion !== 'errors' && (group === 'things' ? THING_PATH : POLICY_PATH).test(formatPointer(path));
}

export function asObject(value: Json | undefined, what: string): JsonObject {
  if (isObject(value)) return value;
  throw invalidJson(`${what} must be a JSON object.`);
}

export function optionalText(object: JsonObject, name: string): string | undefined {
  const value = object[name] ?? undefined;
  if (value === undefined || typeof value === 'string') return value;
  throw invalidJson(`The field ${name} must be a string.`);
}

export function requiredText(object: JsonObject, name: string): string {
  const text = optionalText(object, name);
  if (text === undefined) throw missingField(name);
  return text;
}

export function optionalTexts(object: JsonObject, name: string): string[] | undefined {
  const value = object[name] ?? undefined;
  if (value === undefined) return undefined;
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return value;
  throw invalidJson(`The field ${name} must be an array of strings.`);
}

/** What every answer's headers start from. */
export function answerHeaders(request: JsonObject, originator?: string): Record<string, Json | undefined> {
  return {
    'correlation-id': request['correlation-id'],
    'ditto-originator': originator,
    'response-required': false,
    'content-type': 'application/json',
  };
}

export function errorFrame(error: ApiError, topic: Topic | undefined, headers: Frame['headers']): Frame {
  return {
    topic: errorTopicOf(topic),
    headers: { ...error.headers, ...headers },
    path: '/',
    value: error,
    status: error.status,
  };
}
