import { isHandle } from './topics.ts';
import { isObject, type Json, type JsonObject } from './values.ts';

export const SUITE_NAMES = ['ascon-aead128', 'aes-128-gcm'] as const;
export type SuiteName = (typeof SUITE_NAMES)[number];

export const MAX_BUNDLE_BYTES = 65_536;

/** All that a device needs to reach its twin. */
export interface Bundle {
  readonly format: 'twinseal-bundle';
  readonly version: 1;
  readonly thingId: string;
  /** 8 bytes in lower-case hex. */
  readonly handle: string;
  readonly suite: SuiteName;
  readonly keyVersion: number;
  /** 16 bytes in lower-case hex. */
  readonly key: string;
  readonly broker: {
    readonly url: string;
    readonly topicPrefix: string;
    readonly username?: string;
    readonly password?: string;
    /** The PEM certificate to trust for `mqtts` and `wss`. */
    readonly ca?: string;
  };
}

/** Its message names the field at fault and never quotes a value, which may be a secret. */
export class BundleError extends Error {}

/** Checks a bundle, given as JSON text or already parsed. */
export function parseBundle(source: unknown): Bundle {
  const bundle = typeof source === 'string' ? parseText(source) : source;
  if (!isObject(bundle) || bundle.format !== 'twinseal-bundle') {
    throw new BundleError('This is not a key bundle: it lacks "format": "twinseal-bundle".');
  }
  if (typeof bundle.version === 'number' && bundle.version > 1) {
    throw new BundleError(`This bundle has version ${bundle.version}, which needs a newer Twinseal.`);
  }
  if (bundle.version !== 1) throw fault('version', '1');
  const { keyVersion, broker } = bundle;
  const suite = SUITE_NAMES.find((name) => name === bundle.suite);
  if (suite === undefined) throw fault('suite', SUITE_NAMES.join(' or '));
  if (typeof keyVersion !== 'number' || keyVersion !== keyVersion >>> 0) {
    throw fault('keyVersion', 'a whole number below 2^32');
  }
  if (!isObject(broker)) throw fault('broker', 'an object');
  return {
    format: 'twinseal-bundle',
    version: 1,
    thingId: text(bundle.thingId, 'thingId', 'text', (id) => id !== ''),
    handle: text(bundle.handle, 'handle', '16 lower-case hex digits', isHandle),
    suite,
    keyVersion,
    key: text(bundle.key, 'key', '32 lower-case hex digits', (key) => /^[0-9a-f]{32}$/.test(key)),
    broker: parseBroker(broker),
  };
}

function parseBroker(broker: JsonObject): Bundle['broker'] {
  const optional: { username?: string; password?: string; ca?: string } = {};
  for (const name of ['username', 'password', 'ca'] as const) {
    if (broker[name] !== undefined) optional[name] = text(broker[name], `broker.${name}`, 'text', () => true);
  }
  const isUrl = (url: string): boolean => /^(mqtts?|wss?):\/\/[^/]/.test(url) && URL.canParse(url);
  const isPrefix = (prefix: string): boolean => /^[^+#\0]+$/.test(prefix);
  return {
    url: text(broker.url, 'broker.url', 'an mqtt, mqtts, ws or wss address', isUrl),
    topicPrefix: text(broker.topicPrefix, 'broker.topicPrefix', 'a topic without + or #', isPrefix),
    ...optional,
  };
}

function parseText(source: string): unknown {
  if (source.length > MAX_BUNDLE_BYTES) throw new BundleError('This is not a key bundle: it is over 64 KiB.');
  try {
    return JSON.parse(source.replace(/^\uFEFF/, ''));
  } catch {
    throw new BundleError('This is not a key bundle: it is not valid JSON. Was it cut short?');
  }
}

function text(
  value: Json | undefined,
  name: string,
  expected: string,
  fits: (text: string) => boolean,
): string {
  if (typeof value !== 'string' || !fits(value)) throw fault(name, expected);
  return value;
}

function fault(name: string, expected: string): BundleError {
  return new BundleError(`The bundle's "${name}" must be ${expected}.`);
}
