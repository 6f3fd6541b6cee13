import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { messageOf, SetupError } from '../../base/errors.ts';
import type { Certificates } from '../../base/tls/certificates.ts';
import type { BrokerLocator } from '../../core/devices/broker-address.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { requireSingleServer } from './single-server.ts';
import type { BrokerAccess, BrokerRules, Receiver, Transport } from './transport.ts';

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
  const { settings, lifecycle, cluster, readiness, log } = parts;
  const { OutsideBroker } = await import('./outside.ts');
  const ca = settings.brokerCaFile && readPem('TWINSEAL_BROKER_CA_FILE', settings.brokerCaFile);
  // Little beside the wait for a commit, which handshakes and replies do not have.
  const restMs = (): number => cluster.gatherMs / 10;
  const options = { url, ca, ...clientCertificate(settings, url), filters, restMs };
  const broker = lifecycle.add(new OutsideBroker(options, receiver, log));
  cluster.onHandover(() => void broker.resubscribe());
  readiness.set('broker-subscriptions', () => !broker.isRefused);
  return broker;
}

function clientCertificate(
  { brokerCertFile, brokerKeyFile }: TransportParts['settings'],
  url: string,
): Pick<BrokerAccess, 'cert' | 'key'> {
  if (brokerCertFile === undefined && brokerKeyFile === undefined) return {};
  if (brokerCertFile === undefined || brokerKeyFile === undefined || !/^(mqtts|wss):/i.test(url)) {
    throw new SetupError(
      'A client certificate needs TWINSEAL_BROKER_CERT_FILE, TWINSEAL_BROKER_KEY_FILE, and mqtts or wss in TWINSEAL_BROKER_URL.',
    );
  }
  const cert = readPem('TWINSEAL_BROKER_CERT_FILE', brokerCertFile);
  const key = readPem('TWINSEAL_BROKER_KEY_FILE', brokerKeyFile);
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    throw new SetupError(
      `TWINSEAL_BROKER_CERT_FILE and TWINSEAL_BROKER_KEY_FILE must be a PEM certificate and its unencrypted key: ${messageOf(error)}`,
    );
  }
  return { cert, key };
}

function readPem(setting: string, path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new SetupError(`${setting} cannot be read: ${messageOf(error)}`);
  }
}
