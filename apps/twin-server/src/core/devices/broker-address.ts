import { isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { ApiError } from '../../base/errors.ts';
import type { Settings } from '../../base/settings/settings.ts';
import type { BrokerAddress } from './schemas.ts';

type Interfaces = ReturnType<typeof networkInterfaces>;
type BrokerSettings = Pick<Settings, 'mqttHost' | 'mqttPort' | 'tls' | 'brokerUrl' | 'deviceBrokerUrl'>;

const SCHEMES = ['mqtt:', 'mqtts:', 'ws:', 'wss:'];
const VIRTUAL_INTERFACE = /^(docker|br-|veth|virbr|vmnet|vbox|cni|flannel|u?tun|tap|wg|tailscale|zt|bridge)/i;
const PRIVATE_ADDRESS = /^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.)/;
const LOOPBACK_HOST = /^(127\.|localhost$|\[::1\]$)/;

/** Works out where a device finds the broker. */
export class BrokerLocator {
  readonly #settings: BrokerSettings;
  readonly #interfaces: () => Interfaces;
  #embedded: { port: number; tls: boolean };

  constructor(settings: BrokerSettings, interfaces: () => Interfaces = networkInterfaces) {
    this.#settings = settings;
    this.#interfaces = interfaces;
    this.#embedded = { port: settings.mqttPort, tls: settings.tls };
  }

  /** The embedded broker says which port it got, since the setting may be 0. */
  listening(endpoint: { port: number; tls: boolean }): void {
    this.#embedded = endpoint;
  }

  /** Looks afresh each time, because a laptop's address changes with its network. */
  locate(): BrokerAddress {
    const { deviceBrokerUrl, brokerUrl } = this.#settings;
    const [url = '', ...others] =
      brokerUrl === undefined ? this.#embeddedUrls() : this.#outsideUrls(brokerUrl);
    const chosen = deviceBrokerUrl === undefined ? url : withoutSecrets(deviceBrokerUrl);
    return {
      url: chosen,
      alternatives: [url, ...others].filter((other) => other !== chosen),
      loopback: LOOPBACK_HOST.test(new URL(chosen).hostname),
    };
  }

  #embeddedUrls(): string[] {
    const { mqttHost } = this.#settings;
    const { port, tls } = this.#embedded;
    const listensEverywhere = mqttHost === '0.0.0.0' || mqttHost === '::';
    const hosts = listensEverywhere ? [...lanAddresses(this.#interfaces()), '127.0.0.1'] : [mqttHost];
    return hosts.map((host) => `${tls ? 'mqtts' : 'mqtt'}://${isIPv6(host) ? `[${host}]` : host}:${port}`);
  }

  /** A broker on this computer may listen on loopback alone, so its LAN addresses are only offered. */
  #outsideUrls(brokerUrl: string): string[] {
    const url = withoutSecrets(brokerUrl);
    const { hostname } = new URL(url);
    const lan = LOOPBACK_HOST.test(hostname) ? lanAddresses(this.#interfaces()) : [];
    return [url, ...lan.map((address) => url.replace(hostname, address))];
  }
}

/** This computer's IPv4 addresses, the likeliest to be on the same network as a board first. */
function lanAddresses(interfaces: Interfaces): string[] {
  const candidates = Object.entries(interfaces).flatMap(([name, addresses = []]) =>
    addresses
      .filter(
        ({ family, internal, address }) => family === 'IPv4' && !internal && !address.startsWith('169.254.'),
      )
      .map(({ address }) => ({
        address,
        rank: (VIRTUAL_INTERFACE.test(name) ? 2 : 0) + (PRIVATE_ADDRESS.test(address) ? 0 : 1),
      })),
  );
  return candidates.sort((a, b) => a.rank - b.rank).map(({ address }) => address);
}

/** Drops the login, and the query, in which some brokers take a token. */
function withoutSecrets(address: string): string {
  const { protocol, host, pathname } = new URL(address);
  return `${protocol}//${host}${pathname === '/' ? '' : pathname}`;
}

/** Checks an address that a user typed for a bundle. */
export function checkBrokerUrl(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  const refuse = (fault: string): ApiError =>
    new ApiError(
      400,
      'devices:broker.invalid',
      `The broker address ${fault}.`,
      'An example: mqtt://192.168.1.20:1883',
    );
  if (!url || !SCHEMES.includes(url.protocol) || url.hostname === '') {
    throw refuse('must start with mqtt://, mqtts://, ws:// or wss://, followed by a host');
  }
  if (url.username || url.password || url.search || url.hash) throw refuse('cannot hold a login or a query');
  if (url.hostname === '0.0.0.0' || url.port === '0')
    throw refuse('must be one that a device can connect to');
  return withoutSecrets(url.href);
}
