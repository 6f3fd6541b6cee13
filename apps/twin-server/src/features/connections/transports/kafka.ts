import { quote } from '../../../base/json/keys.ts';
import { endpointOf } from '../definition/endpoint.ts';
import { misconfigured } from '../definition/refusal.ts';
import type { Connection } from '../schemas.ts';
import { bootstrapServersOf, MECHANISMS, parseAddress } from './kafka-settings.ts';
import type { Transport } from './transport.ts';

function check(connection: Connection): void {
  const { sources, specificConfig = {} } = connection;
  const { saslMechanism } = specificConfig;
  bootstrapServersOf(connection);
  if (
    endpointOf(connection).login &&
    saslMechanism &&
    !MECHANISMS.some((name) => name === saslMechanism.toUpperCase())
  )
    throw misconfigured(`"saslMechanism" must be one of ${MECHANISMS.join(', ').toLowerCase()}.`);
  for (const { addresses, qos = 0 } of sources) {
    if (qos !== 0 && qos !== 1) throw misconfigured('A Kafka source has a "qos" of 0 or 1.');
    const invalid = addresses.find((address) => parseAddress(address)?.topic !== address);
    if (invalid !== undefined) throw misconfigured(`${quote(invalid)} cannot name a Kafka topic.`);
  }
}

export const kafka: Transport = {
  check,
  faultIn: (address) =>
    parseAddress(address)
      ? undefined
      : 'must be TOPIC, TOPIC/KEY or TOPIC#PARTITION, with a topic of letters, digits, . _ and -',
  covers: (sourceAddress, address) => sourceAddress === address,
  escape: (value) => value,
  open: async (connection, options) =>
    (await import('./kafka-session.ts')).KafkaSession.open(connection, options),
};
