import { own } from '../../../base/json/json.ts';
import type { Principal } from '../../../core/identity/principal.ts';
import type { Fields } from '../definition/fields.ts';
import { principalOf } from '../definition/principal.ts';
import { misconfigured } from '../definition/refusal.ts';
import type { Connection } from '../schemas.ts';
import { mqtt } from '../transports/mqtt.ts';
import { ONLINE, type Will } from './discovery.ts';
import { Topics } from './topics.ts';

export const ENGINE = 'HomeAssistant';

/** What a connection's definition says about Home Assistant. */
export interface Setup {
  readonly connectionId: string;
  readonly topics: Topics;
  readonly will: Will;
  readonly namespaces: readonly string[] | undefined;
  /** The target's subjects, which decide what is shown. */
  readonly reader: Principal;
  /** Those of the source that takes commands. Without one, everything is a sensor. */
  readonly operator: Principal | undefined;
}

/** Throws, and says what to add, for a connection with which Home Assistant would not work. */
export function setupOf(connection: Connection, options: Fields): Setup {
  const { id, connectionType, mappingDefinitions, specificConfig = {} } = connection;
  const isOurs = ({ payloadMapping = [] }: { payloadMapping?: string[] }): boolean =>
    payloadMapping.some((alias) => (own(mappingDefinitions, alias)?.mappingEngine ?? alias) === ENGINE);
  const [target, ...moreTargets] = connection.targets.filter(isOurs);
  const sources = connection.sources.filter(isOurs);
  const aliases = [target ?? {}, ...sources].flatMap(
    (each: { payloadMapping?: string[] }) => each.payloadMapping,
  );
  if (!connectionType.startsWith('mqtt') || !target || moreTargets.length > 0 || new Set(aliases).size > 1)
    throw misconfigured(
      `${ENGINE} needs an MQTT connection in which one target and its sources have that one mapping.`,
    );

  const prefix = options.text('discoveryPrefix') ?? 'homeassistant';
  for (const topic of [target.address, prefix]) {
    if (!/^(?=.{1,128}$)[\w.-]+(?:\/[\w.-]+)*$/.test(topic))
      throw misconfigured(`The target's address and "discoveryPrefix" must be plain topics for ${ENGINE}.`);
  }
  const topics = new Topics(target.address, prefix);
  const sourceOf = (topic: string) =>
    sources.find(({ addresses }) => addresses.some((address) => mqtt.covers(address, topic)));
  if (!sourceOf(topics.birth))
    throw misconfigured(
      `${ENGINE} needs a source with the address ${topics.birth}, to hear of its restarts.`,
    );
  if (sources.some(({ authorizationContext }) => authorizationContext.join().includes('{{')))
    throw misconfigured(`A source for ${ENGINE} cannot have a placeholder in its "authorizationContext".`);

  const { lastWillTopic, lastWillMessage, lastWillRetain } = specificConfig;
  if (!lastWillTopic || !lastWillMessage || lastWillMessage === ONLINE || lastWillRetain !== 'true') {
    throw misconfigured(
      `${ENGINE} needs a retained last will, so that it shows when this server is gone.`,
      `Put "lastWillTopic": "${target.address}/status", "lastWillMessage": "offline" and "lastWillRetain": "true" in "specificConfig".`,
    );
  }
  const commands = sourceOf(topics.command('any:thing', 'any'));
  return {
    connectionId: id,
    topics,
    will: { topic: lastWillTopic, message: lastWillMessage },
    namespaces: options.texts('namespaces'),
    reader: principalOf(id, target.authorizationContext),
    operator: commands && principalOf(id, commands.authorizationContext),
  };
}
