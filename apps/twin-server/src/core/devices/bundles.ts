import { readFileSync } from 'node:fs';
import type { Bundle } from '@twinseal/envelope';
import { messageOf, SetupError } from '../../base/errors.ts';
import type { Settings } from '../../base/settings/settings.ts';
import type { BrokerLocator } from './broker-address.ts';
import type { Device } from './device.ts';

type Account = Pick<Device, 'handle' | 'password'>;

/** Puts together what a device needs: its key, and how to reach and trust the broker. */
export class Bundles {
  readonly #settings: Settings;
  readonly #locator: BrokerLocator;
  readonly #authority: string | undefined;

  /** `ownAuthority` is the CA behind this server's certificate. */
  constructor(settings: Settings, locator: BrokerLocator, ownAuthority: string | undefined) {
    this.#settings = settings;
    this.#locator = locator;
    this.#authority = settings.brokerCaFile
      ? readAuthority(settings.brokerCaFile)
      : settings.brokerUrl === undefined
        ? ownAuthority
        : undefined;
  }

  of(device: Device, defaultUrl: string = this.#locator.locate().url): Bundle {
    return {
      format: 'twinseal-bundle',
      version: 1,
      thingId: device.thingId,
      handle: device.handle,
      suite: device.suite,
      keyVersion: device.key.version,
      key: Buffer.from(device.key.bytes).toString('hex'),
      broker: this.brokerFor(device, device.record.brokerUrl ?? defaultUrl),
    };
  }

  brokerFor(device: Account, url: string = this.#locator.locate().url): Bundle['broker'] {
    const pinned = this.#authority && /^(mqtts|wss):/.test(url) ? { ca: this.#authority } : {};
    return { url, topicPrefix: this.#settings.topicPrefix, ...this.#login(device), ...pinned };
  }

  ofAll(devices: readonly Device[]): Bundle[] {
    const { url } = this.#locator.locate();
    return devices.map((device) => this.of(device, url));
  }

  /** On an outside broker, only a login that the site has set aside for devices: never the server's own. */
  #login(device: Account): { username?: string; password?: string } {
    const { brokerUrl, deviceBrokerUrl, deviceBrokerUsername, deviceBrokerPassword } = this.#settings;
    if (brokerUrl === undefined) return { username: device.handle, password: device.password };
    if (deviceBrokerUsername) return { username: deviceBrokerUsername, password: deviceBrokerPassword };
    const { username, password } = new URL(deviceBrokerUrl ?? brokerUrl);
    if (username === '' || username === new URL(brokerUrl).username) return {};
    return { username: decodeURIComponent(username), password: decodeURIComponent(password) };
  }
}

/** Takes the certificates alone, in case the file also holds a private key. */
function readAuthority(path: string): string | undefined {
  try {
    const certificates = readFileSync(path, 'utf8').match(
      /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g,
    );
    return certificates ? `${certificates.join('\n')}\n` : undefined;
  } catch (error) {
    throw new SetupError(`Cannot read --broker-ca-file: ${messageOf(error)}`);
  }
}
