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

export const origins: Kind<string[]> = {
  placeholder: 'origins',
  expected: 'origins such as https://app.example.com, with commas',
  parse(given) {
    const list = given.split(',').map((origin) => origin.trim().replace(/\/$/, ''));
    const isOrigin = (origin: string): boolean =>
      /^https?:\/\/[^/*?#@]+$/.test(origin) && URL.canParse(origin);
    return list.every(isOrigin) ? list.map((origin) => new URL(origin).origin) : undefined;
  },
};

const GRANTS = ['none', 'viewer', 'operator', 'admin'] as const;

/** What a group's members get. `none` lets them in without a role. */
export type GroupRoles = ReadonlyMap<string, (typeof GRANTS)[number]>;

export const groupRoles: Kind<GroupRoles> = {
  placeholder: 'roles',
  expected: `GROUP=ROLE pairs with commas, where ROLE is one of ${GRANTS.join(', ')}`,
  parse(given) {
    const roles = new Map<string, (typeof GRANTS)[number]>();
    for (const pair of given.split(',')) {
      const [, group, word] = /^(.+)=\s*(\w+)$/.exec(pair.trim()) ?? [];
      const role = GRANTS.find((known) => known === word);
      if (!group || !role) return undefined;
      roles.set(group.trim(), role);
    }
    return roles;
  },
};

export const path: Kind<string> = { placeholder: 'path', expected: 'a path', parse: (text) => resolve(text) };
export const text: Kind<string> = { placeholder: 'text', expected: 'text', parse: (given) => given };
export const port = integer('port', 0, 65535);
export const host = matching(
  'host',
  /^(?:[\w.-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/i,
  'a host name or an IP address, without a port',
);
