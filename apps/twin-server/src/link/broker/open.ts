import { readFileSync } from 'node:fs';
import { messageOf, SetupError } from '../../base/errors.ts';
import type { Certificates } from '../../base/tls/certificates.ts';
import type { BrokerLocator } from '../../core/devices/broker-address.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { requireSingleServer } from './single-server.ts';
import type { BrokerRules, Receiver, Transport } from './transport.ts';

export interface TransportParts
  extends Pick<Foundation, 'settings' | 'log' | 'lifecycle' | 'cluster' | 'readiness'> {
  readonly certificates: Certificates | undefined;
  readonly brokerAddress: BrokerLocator;
}

export interface TransportOptions {
  readonly receiver: Receiver;
  readonly rules: BrokerRules;
  filters(): readonly string[];
}

/** The transport that the settings ask for. It starts and stops with the server. */
export function openTransport(parts: TransportParts, options: TransportOptions): Promise<Transport> {
  const { brokerUrl } = parts.settings;
  return brokerUrl === undefined ? openEmbedded(parts, options) : openOutside(parts, options, brokerUrl);
}

async function openEmbedded(
  parts: TransportParts,
  { rules, receiver }: TransportOptions,
): Promise<Transport> {
  const { settings, lifecycle, brokerAddress, certificates } = parts;
  const { EmbeddedBroker } = await import('./embedded.ts');
  const endpoint = { host: settings.mqttHost, port: settings.mqttPort, tls: certificates };
  const broker = lifecycle.add(new EmbeddedBroker(endpoint, rules, receiver));
  lifecycle.add({
    start: () => brokerAddress.listening({ port: broker.port, tls: certificates !== undefined }),
  });
  requireSingleServer(parts);
  return broker;
}

async function openOutside(
  parts: TransportParts,
  { filters, receiver }: TransportOptions,
  url: string,
): Promise<Transport> {
  const { settings, lifecycle, cluster, log } = parts;
  const { OutsideBroker } = await import('./outside.ts');
  const ca = settings.brokerCaFile && readAuthority(settings.brokerCaFile);
  const broker = lifecycle.add(new OutsideBroker({ url, ca, filters }, receiver, log));
  cluster.onHandover(() => void broker.resubscribe());
  return broker;
}

function readAuthority(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new SetupError(`TWINSEAL_BROKER_CA_FILE cannot be read: ${messageOf(error)}`);
  }
}
