import { quote } from '../../base/json/keys.ts';
import { checkCertificates } from './definition/endpoint.ts';
import { checkLabels } from './definition/labels.ts';
import { misconfigured } from './definition/refusal.ts';
import { parseSubscription } from './definition/topics.ts';
import { compileHeaders, Template } from './placeholders/template.ts';
import { OF_ENTITY, OF_MESSAGE, OF_SIGNAL } from './placeholders/values.ts';
import { type Mappers, mappersOf } from './runtime/engines.ts';
import { RequestedAcks } from './runtime/requested-acks.ts';
import type { Connection, Source, Target } from './schemas.ts';
import { TRANSPORTS } from './transports/transports.ts';

/** Throws for a connection that could not run. */
export function checkConnection(connection: Connection): void {
  const { connectionType, sources, targets, credentials } = connection;
  checkCertificates(connection);
  if (sources.length + targets.length === 0) throw misconfigured('A connection needs a source or a target.');
  if (connection.clientCount < 1 || connection.processorPoolSize < 1)
    throw misconfigured('"clientCount" and "processorPoolSize" must be at least 1.');
  if (credentials?.type === 'oauth-client-credentials' && connectionType !== 'http-push')
    throw misconfigured('Only an http-push connection can log in with OAuth.');
  TRANSPORTS[connectionType].check(connection);
  const mappers = mappersOf(connection);
  for (const [index, source] of sources.entries()) checkSource(source, `Source ${index + 1}`, mappers);
  for (const [index, target] of targets.entries())
    checkTarget(connection, target, `Target ${index + 1}`, mappers);
  checkLabels(connection);
  for (const source of sources) new RequestedAcks(connection.id, source);
  for (const mapper of [...sources, ...targets].flatMap(({ payloadMapping }) => mappers(payloadMapping)))
    mapper.check?.(connection);
}

function checkSource(source: Source, name: string, mappers: Mappers): void {
  const { addresses, authorizationContext, enforcement, replyTarget } = source;
  if (addresses.length === 0) throw misconfigured(`${name} needs "addresses".`);
  checkSubjects(authorizationContext, name);
  for (const text of authorizationContext) new Template(text, OF_MESSAGE);
  if (enforcement) {
    if (enforcement.filters.length === 0) throw misconfigured(`The enforcement of ${name} needs "filters".`);
    new Template(enforcement.input, OF_MESSAGE);
    for (const text of enforcement.filters) new Template(text, OF_ENTITY);
  }
  new Template(replyTarget.address, OF_SIGNAL);
  for (const { headerMapping } of [source, replyTarget]) compileHeaders(headerMapping, OF_SIGNAL);
  if (mappers(source.payloadMapping).some((mapper) => mapper.inbound === undefined)) {
    throw misconfigured(
      `${name} names a mapping that cannot read messages.`,
      'For plain JSON, add a PlainJson mapping with the options "thingId" and "values" to "mappingDefinitions".',
    );
  }
}

function checkTarget(connection: Connection, target: Target, name: string, mappers: Mappers): void {
  const { address, topics, authorizationContext } = target;
  const fault = TRANSPORTS[connection.connectionType].faultIn(
    new Template(address, OF_SIGNAL).filledWith('0'),
  );
  if (fault) throw misconfigured(`${name} has an address that ${fault}.`);
  checkSubjects(authorizationContext, name);
  if (authorizationContext.some((subject) => subject.includes('{{')))
    throw misconfigured(`${name} cannot have a placeholder in its "authorizationContext".`);
  for (const topic of topics) parseSubscription(topic);
  compileHeaders(target.headerMapping, OF_SIGNAL);
  if (mappers(target.payloadMapping).some(({ outbound, attach }) => !outbound && !attach))
    throw misconfigured(`${name} names a mapping that cannot write messages.`);
}

function checkSubjects(subjects: string[], name: string): void {
  const example = 'It lists policy subjects, such as role:viewer or integration:erp.';
  if (subjects.length === 0) throw misconfigured(`${name} needs an "authorizationContext".`, example);
  const invalid = subjects.find((subject) => !/^[^\p{Cc}]*:[^\p{Cc}]+$/u.test(subject));
  if (invalid !== undefined)
    throw misconfigured(`${quote(invalid)} cannot be in an "authorizationContext".`, example);
}
