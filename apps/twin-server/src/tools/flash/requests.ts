// The lines of docs/provisioning.md. The dashboard uses this too, so it imports nothing.

export const LEAD = 'twinseal/1 ';

const PIECE_BYTES = 64;
const MAX_SETTINGS_BYTES = 3987;
const MAX_PREFIX_BYTES = 128;

/** What a board is given: part of a key bundle, or the server's answer to its public key. */
export type BoardBundle = Addressing & (GivenKey | OwnKey);

interface GivenKey {
  readonly keyVersion: number;
  readonly key: string;
}

/** The board derives its key from this and the key pair that it has drawn. */
interface OwnKey {
  readonly serverPublic: string;
}

interface Addressing {
  readonly handle: string;
  readonly suite: string;
  readonly broker: Readonly<
    Record<'url' | 'topicPrefix', string> & Partial<Record<'username' | 'password' | 'ca', string>>
  >;
}

export interface Wifi {
  readonly ssid: string;
  /** Empty for an open network. */
  readonly passphrase: string;
}

export interface Extras {
  /** Of the board's label. It protects the set-up page for phones. */
  readonly code?: string | undefined;
  /** In hex. Without one, the board keeps the key that it has pinned. */
  readonly releaseKey?: string | undefined;
}

/** Its message is written for the user, and holds no secret. */
export class ProvisioningError extends Error {}

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);
const hex = (value: number, bytes: number): string => value.toString(16).padStart(2 * bytes, '0');

/** Everything from `begin` to `commit`. Throws if a board could not take these settings. */
export function requestsFor(
  bundle: BoardBundle,
  wifi: Wifi | undefined,
  { code, releaseKey }: Extras = {},
): string[] {
  if (wifi) checkWifi(wifi);
  const { url, topicPrefix: prefix, username, password, ca } = bundle.broker;
  if (utf8(prefix).length > MAX_PREFIX_BYTES) {
    throw new ProvisioningError(`The bundle's topic prefix is over ${MAX_PREFIX_BYTES} bytes.`);
  }
  const texts = { ...wifi, url, prefix, username, password, ca, code, 'release-key': releaseKey };
  const settings = Object.entries(texts).flatMap(([name, text]) =>
    text ? [{ name, bytes: utf8(text) }] : [],
  );
  const size = settings.reduce((sum, { name, bytes }) => sum + name.length + bytes.length + 2, 0);
  if (size > MAX_SETTINGS_BYTES) {
    throw new ProvisioningError(
      `The settings take ${size} bytes and a board holds ${MAX_SETTINGS_BYTES}. Keep only the root certificate in the bundle's "broker.ca".`,
    );
  }
  const owner = bundle.handle + hex(bundle.suite === 'aes-128-gcm' ? 1 : 0, 1);
  const lines = [
    'key' in bundle
      ? `${LEAD}identity ${owner}${hex(bundle.keyVersion, 4)}${bundle.key}`
      : `${LEAD}enrol ${owner}${bundle.serverPublic}`,
    ...settings.flatMap(({ name, bytes }) => setLines(name, bytes)),
  ];
  return [`${LEAD}begin`, ...lines, `${LEAD}commit ${hex(crc32(utf8(lines.join(''))), 4)}`];
}

export function checkWifi({ ssid, passphrase }: Wifi): void {
  const [ssidBytes, passphraseBytes] = [utf8(ssid).length, utf8(passphrase).length];
  if (ssidBytes < 1 || ssidBytes > 32) {
    throw new ProvisioningError(`A Wi-Fi name has 1 to 32 bytes, and this one has ${ssidBytes}.`);
  }
  const isPassphrase = passphraseBytes >= 8 && passphraseBytes <= 63;
  if (passphrase !== '' && !isPassphrase && !/^[0-9a-f]{64}$/i.test(passphrase)) {
    throw new ProvisioningError('A Wi-Fi password has 8 to 63 characters, or none for an open network.');
  }
}

function setLines(name: string, bytes: Uint8Array): string[] {
  if (bytes.includes(0)) throw new ProvisioningError(`The setting "${name}" holds a zero character.`);
  const lines: string[] = [];
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
    const piece = Array.from(bytes.subarray(start, start + PIECE_BYTES), (byte) => hex(byte, 1));
    lines.push(`${LEAD}set ${name} ${piece.join('')}`);
  }
  return lines;
}

function crc32(bytes: Uint8Array): number {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
  }
  return ~crc >>> 0;
}
