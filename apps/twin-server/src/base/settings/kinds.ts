import { isIP } from 'node:net';
import { resolve } from 'node:path';

/** A type of setting. `parse` gives undefined for text that is not what `expected` describes. */
export interface Kind<Value> {
  /** Stands for the value in `--help`. A switch has none. */
  readonly placeholder?: string;
  readonly expected: string;
  parse(text: string): Value | undefined;
}

export function matching(placeholder: string, pattern: RegExp, expected: string): Kind<string> {
  return { placeholder, expected, parse: (text) => (pattern.test(text) ? text : undefined) };
}

export function integer(placeholder: string, least: number, most: number): Kind<number> {
  return {
    placeholder,
    expected: `a whole number from ${least} to ${most}`,
    parse: (text) =>
      /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most ? Number(text) : undefined,
  };
}

export function oneOf<const Choice extends string>(placeholder: string, choices: Choice[]): Kind<Choice> {
  return {
    placeholder,
    expected: `one of ${choices.join(', ')}`,
    parse: (text) => choices.find((choice) => choice === text),
  };
}

export function url(...schemes: string[]): Kind<string> {
  return {
    placeholder: 'url',
    expected: `a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`,
    parse: (text) =>
      schemes.some((scheme) => text.startsWith(`${scheme}://`)) && URL.canParse(text) ? text : undefined,
  };
}

const SWITCH_WORDS = new Map([
  ...['true', '1', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', '0', 'no', 'off'].map((word) => [word, false] as const),
]);

export const onOff: Kind<boolean> = {
  expected: 'true or false',
  parse: (text) => SWITCH_WORDS.get(text.toLowerCase()),
};

function isAddressRange(text: string): boolean {
  const [, address = '', bits = '1'] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  return isIP(address) !== 0 && Number(bits) >= 1 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

export const addressRanges: Kind<string> = {
  placeholder: 'addresses',
  expected: 'IP addresses, CIDR ranges or the word loopback, with commas',
  parse: (text) =>
    text.split(/ *, */).every((range) => range === 'loopback' || isAddressRange(range)) ? text : undefined,
};

export const path: Kind<string> = { placeholder: 'path', expected: 'a path', parse: (text) => resolve(text) };
export const text: Kind<string> = { placeholder: 'text', expected: 'text', parse: (given) => given };
export const port = integer('port', 0, 65535);
export const host = matching(
  'host',
  /^(?:[\w.-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/i,
  'a host name or an IP address, without a port',
);
