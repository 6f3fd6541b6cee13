import { quote } from '../../../base/json/keys.ts';
import { parseDuration } from '../../../core/entities/headers.ts';
import { misconfigured } from '../definition/refusal.ts';
import type { Connection } from '../schemas.ts';
import type { Transport } from './transport.ts';

/** Brokers hang up on a client that sends these characters, or a topic with very many levels. */
const FORBIDDEN = /[\p{Cc}\p{Noncharacter_Code_Point}]/u;
const NOT_IN_A_NAME = new RegExp(`[+#]|${FORBIDDEN.source}`, 'gu');
const MAX_TOPIC_LENGTH = 4096;
const MAX_LEVELS = 128;
export const SHARED = /^\$share\/[^/]+\//;

function faultIn(topic: string): string | undefined {
  if (topic.search(NOT_IN_A_NAME) >= 0) return 'holds a wildcard or a control character';
  if (topic === '' || topic.length > MAX_TOPIC_LENGTH) return `must have 1 to ${MAX_TOPIC_LENGTH} characters`;
  const isTooDeep = topic.length >= MAX_LEVELS && topic.split('/').length > MAX_LEVELS;
  return isTooDeep ? `has more than ${MAX_LEVELS} levels` : undefined;
}

function checkQos(qos: number | undefined, whose: string): void {
  if (qos !== 0 && qos !== 1 && qos !== 2) throw misconfigured(`${whose} needs a "qos" of 0, 1 or 2.`);
}

function check({ sources, targets, specificConfig = {} }: Connection): void {
  for (const { addresses, qos, consumerCount } of sources) {
    checkQos(qos, 'An MQTT source');
    if (consumerCount !== 1) throw misconfigured('An MQTT source has a "consumerCount" of 1.');
    for (const address of addresses) {
      if (faultIn(address.replace(/(?<=^|\/)(?:\+(?=\/|$)|#$)/g, 'x')) === undefined) continue;
      throw misconfigured(
        `${quote(address)} is not an MQTT topic filter.`,
        'A wildcard takes a whole level, and # only the last.',
      );
    }
  }
  for (const { qos } of targets) checkQos(qos, 'An MQTT target');
  const names = [...targets, ...sources.map(({ replyTarget }) => replyTarget)].flatMap(({ headerMapping }) =>
    Object.keys(headerMapping),
  );
  const invalid = names.find((name) => FORBIDDEN.test(name) || name.length > MAX_TOPIC_LENGTH);
  if (invalid !== undefined) throw misconfigured(`${quote(invalid)} cannot name a header.`);
  const { keepAlive = '0', lastWillTopic, lastWillQos = '0' } = specificConfig;
  if ((parseDuration(keepAlive) ?? Number.POSITIVE_INFINITY) > 65_535_000)
    throw misconfigured('"keepAlive" must be a time such as 30s, of at most 65535 seconds.');
  if (lastWillTopic === undefined) return;
  checkQos(Number(lastWillQos), 'The last will');
  const fault = faultIn(lastWillTopic);
  if (fault) throw misconfigured(`"lastWillTopic" ${fault}.`);
}

function covers(filter: string, topic: string): boolean {
  const wanted = filter.replace(SHARED, '').split('/');
  const levels = topic.split('/');
  const takesRest = wanted.at(-1) === '#';
  if (takesRest) wanted.pop();
  const fits = takesRest ? levels.length >= wanted.length : levels.length === wanted.length;
  return fits && wanted.every((level, index) => level === '+' || level === levels[index]);
}

/** MQTT 3.1.1 and 5. */
export const mqtt: Transport = {
  check,
  faultIn,
  covers,
  escape: (value) => value.replace(NOT_IN_A_NAME, encodeURIComponent),
  open: async (connection, options) =>
    (await import('./mqtt-session.ts')).MqttSession.open(connection, options),
};
