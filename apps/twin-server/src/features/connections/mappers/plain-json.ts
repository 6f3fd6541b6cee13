import { ApiError } from '../../../base/errors.ts';
import { parseJsonBody } from '../../../base/http/body.ts';
import { checkThingId } from '../../../base/ids/ids.ts';
import { isObject, type Json } from '../../../base/json/json.ts';
import { isValidKey, quote } from '../../../base/json/keys.ts';
import { mergePatch } from '../../../base/json/merge.ts';
import { setAt, splitPath } from '../../../base/json/pointer.ts';
import { stringifyJson } from '../../../base/json/text.ts';
import { clock } from '../../../base/time/clock.ts';
import { isoTime } from '../../../base/time/iso-time.ts';
import { TAKEN_AT } from '../../../core/entities/command.ts';
import { parseInstant } from '../../../core/entities/headers.ts';
import { MERGE_PATCH } from '../../../core/signals/signal.ts';
import type { Fields } from '../definition/fields.ts';
import { misconfigured } from '../definition/refusal.ts';
import { Template } from '../placeholders/template.ts';
import { fieldAt, OF_MESSAGE } from '../placeholders/values.ts';
import type { Draft, Engine, Mapper, Told } from './mapper.ts';
import { originWord, readingIn } from './readings.ts';

const OUTGOING_HEADERS = { 'content-type': 'application/json' };
/** September 2001. A smaller number is in seconds. */
const LEAST_MS = 1e12;
const COMMAND_HEADERS = { 'content-type': MERGE_PATCH, 'response-required': false };

/** Readings as plain JSON. It reads messages too, if its options say where their fields go. */
export const plainJson: Engine = (options) => ({
  takesReadings: true,
  outbound: writeReading,
  ...(Object.keys(options.json).length > 0 && { inbound: compileReader(options) }),
});

function writeReading(told: Told): Draft[] {
  const reading = readingIn(told);
  if (reading === undefined) return [];
  const { thingId, provenance, values } = reading;
  const { takenAt, timing, uncertaintyMs } = provenance;
  const time = isoTime(Math.round(takenAt));
  const origin = originWord(provenance);
  const document = { thingId, time, timing, uncertaintyMs, origin, values, extra: told.frame.extra };
  return [{ payload: stringifyJson(document), headers: OUTGOING_HEADERS }];
}

function compileReader(options: Fields): NonNullable<Mapper['inbound']> {
  const idText = options.text('thingId');
  const rules = Object.entries(options.textMap('values') ?? {}).map(([to, from]) => {
    const [feature = '', ...property] = splitPath(to);
    if (![feature, ...property].every(isValidKey))
      throw misconfigured(`${quote(to)} is neither a feature nor FEATURE/PROPERTY.`);
    return {
      to: [feature, 'properties', ...property],
      from: splitPath(from),
      takesObject: property.length === 0,
    };
  });
  if (idText === undefined || rules.length === 0) {
    throw misconfigured(
      'PlainJson needs the options "thingId" and "values" to read messages, and none to write them.',
      'An example: {"thingId": "plant:{{ source:level-2 }}", "values": {"climate/temperature": "sensor/temp"}}',
    );
  }
  const idTemplate = new Template(idText, [...OF_MESSAGE, 'payload']);
  const timeField = options.text('time');
  return (message, context) => {
    const payload = parseJsonBody(message.payload);
    const thingId = idTemplate.resolve({ ...context, payload });
    if (thingId === undefined) throw unmapped(`The message gives no value for ${quote(idText)}.`);
    let features: Json | undefined;
    for (const { to, from, takesObject } of rules) {
      const value = fieldAt(payload, from) ?? undefined;
      // In a merge a null would remove the property.
      if (value === undefined || (takesObject && !isObject(value))) continue;
      features = mergePatch(features, setAt(undefined, to, value));
    }
    if (features === undefined) throw unmapped('The message has none of the fields that the mapping names.');
    const topic = `${checkThingId(thingId).replace(':', '/')}/things/twin/commands/merge`;
    const time = timeField === undefined ? undefined : timeIn(fieldAt(payload, splitPath(timeField)));
    const headers = time === undefined ? COMMAND_HEADERS : { ...COMMAND_HEADERS, [TAKEN_AT]: isoTime(time) };
    return [{ topic, headers, path: '/features', value: features }];
  };
}

/** Undefined if the message has none, or the sender's clock is plainly not set. */
function timeIn(value: Json | undefined): number | undefined {
  if (value === undefined || value === null) return undefined;
  const number = typeof value === 'number' && Math.round(value < LEAST_MS ? value * 1000 : value);
  const time = typeof value === 'string' ? parseInstant(value) : number;
  if (time === undefined || time === false)
    throw unmapped(
      'Its time is neither Unix seconds or milliseconds, nor like 2030-01-31T12:00:00Z, with a zone.',
    );
  return time >= LEAST_MS && time <= clock.now() ? time : undefined;
}

function unmapped(message: string): ApiError {
  return new ApiError(400, 'connectivity:message.mapping.failed', message);
}
