import { endpointOf } from '../definition/endpoint.ts';
import { misconfigured } from '../definition/refusal.ts';
import type { Connection } from '../schemas.ts';

export const MECHANISMS = ['PLAIN', 'SCRAM-SHA-256', 'SCRAM-SHA-512'] as const;

export interface KafkaAddress {
  readonly topic: string;
  readonly key: string | undefined;
  readonly partition: number | undefined;
}

export function parseAddress(address: string): KafkaAddress | undefined {
  const [, topic, key, partition] = /^([\w.-]{1,249})(?:\/(.+)|#(\d{1,9}))?$/s.exec(address) ?? [];
  if (topic === undefined || topic === '.' || topic === '..') return undefined;
  return { topic, key, partition: partition === undefined ? undefined : Number(partition) };
}

/** The host of the uri, and those of `bootstrapServers`. */
export function bootstrapServersOf(connection: Connection): { host: string; port: number }[] {
  const { host, port } = endpointOf(connection);
  const others = (connection.specificConfig?.bootstrapServers ?? '').split(',').map((server) => {
    const url = URL.parse(`tcp://${server.trim()}`);
    if (url?.port && url.host === server.trim())
      return { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port) };
    throw misconfigured(
      'Kafka needs "bootstrapServers" in "specificConfig", as in one.example:9092,two.example:9092.',
    );
  });
  return [{ host, port }, ...others.filter((other) => other.host !== host || other.port !== port)];
}
