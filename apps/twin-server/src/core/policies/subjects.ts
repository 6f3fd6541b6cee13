import { ApiError } from '../../base/errors.ts';
import type { Json, JsonObject } from '../../base/json/json.ts';
import { invalidJson, missingField, quote } from '../../base/json/keys.ts';
import { clock } from '../../base/time/clock.ts';
import type { Actor } from '../entities/actor.ts';
import { invalidLabel, isLabel, MAX_LABELS } from '../entities/delivery.ts';
import { objectOrNull, stringField } from '../entities/fields.ts';
import { parseDuration, parseInstant } from '../entities/headers.ts';
import type { Subject } from './record.ts';

const CALLER = /\{\{ *request:subjectId *\}\}|\$\{request\.subjectId\}/g;

/** Checks `issuer:name`, in which `{{ request:subjectId }}` stands for the caller. */
export function parseSubjectId(text: string, actor: Actor): string {
  const id = text.replace(CALLER, () => actor.subject);
  if (id.includes('{{') && id.includes('}}')) {
    throw new ApiError(
      400,
      'placeholder:placeholder.notresolvable',
      `The only placeholder is {{ request:subjectId }}, not ${quote(id)}.`,
    );
  }
  if (id.includes(':') && id.indexOf(':') < id.length - 1 && /^[^\p{Cc}\p{Cs}]+$/u.test(id)) return id;
  throw new ApiError(
    400,
    'policies:subjectid.invalid',
    `The subject ${quote(id)} is not issuer:name, such as local:alice.`,
  );
}

export function parseSubject(value: Json): Subject {
  const { type = null, expiry = null, announcement = null } = objectOrNull('A subject', value) ?? {};
  if (type === null) throw missingField('type');
  const subject: Subject = { type: stringField('type', type) };
  if (expiry !== null) subject.expiry = parseExpiry(stringField('expiry', expiry));
  if (announcement !== null) subject.announcement = parseAnnouncement(announcement);
  return subject;
}

function parseExpiry(text: string): string {
  const time = parseInstant(text);
  if (time !== undefined && time > clock.now()) return formatExpiry(time);
  const fault = time === undefined ? 'is not a time such as 2030-01-31T12:00:00Z' : 'is in the past';
  throw new ApiError(400, 'policies:subjectexpiry.invalid', `The expiry ${quote(text)} ${fault}.`);
}

export function formatExpiry(time: number): string {
  return new Date(time).toISOString().replace('.000Z', 'Z');
}

function parseAnnouncement(value: Json): JsonObject {
  const {
    beforeExpiry,
    whenDeleted = false,
    requestedAcks,
    randomizationInterval,
  } = objectOrNull('An announcement', value) ?? {};
  if (typeof whenDeleted !== 'boolean') throw invalidJson('The field "whenDeleted" must be true or false.');
  const announcement: JsonObject = { whenDeleted };
  for (const [name, duration] of Object.entries({ beforeExpiry, randomizationInterval })) {
    if (duration === undefined) continue;
    const text = stringField(name, duration);
    if (parseDuration(text) === undefined || (name === 'beforeExpiry' && text.endsWith('ms'))) {
      throw invalidDuration(text);
    }
    announcement[name] = text;
  }
  if (requestedAcks !== undefined) announcement.requestedAcks = parseRequestedAcks(requestedAcks);
  return announcement;
}

function parseRequestedAcks(value: Json): JsonObject | null {
  const requested = objectOrNull('The requestedAcks', value);
  const { labels = [], timeout = '0' } = requested ?? {};
  if (!Array.isArray(labels) || labels.length > MAX_LABELS)
    throw invalidJson(`The field "labels" must be an array of at most ${MAX_LABELS}.`);
  for (const label of labels.map((item) => stringField('labels', item)))
    if (!isLabel(label)) throw invalidLabel(label);
  if (parseDuration(stringField('timeout', timeout)) === undefined) throw invalidDuration(String(timeout));
  return requested;
}

function invalidDuration(text: string): ApiError {
  return new ApiError(
    400,
    'policies:subjectannouncement.invalid',
    `${quote(text)} is not a duration such as 30s or 1h.`,
  );
}
