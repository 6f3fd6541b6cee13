import { quote } from '../../../base/json/keys.ts';
import { misconfigured } from '../definition/refusal.ts';
import type { Connection } from '../schemas.ts';
import { HttpSession } from './http-session.ts';
import { percentEncoded, type Transport } from './transport.ts';

const MAX_PARALLELISM = 64;

function check({ sources, targets, specificConfig = {}, credentials }: Connection): void {
  if (sources.length > 0) throw misconfigured('An http-push connection has no sources.');
  const parallelism = Number(specificConfig.parallelism ?? 1);
  if (!Number.isInteger(parallelism) || parallelism < 1 || parallelism > MAX_PARALLELISM)
    throw misconfigured(`"parallelism" must be a whole number from 1 to ${MAX_PARALLELISM}.`);
  for (const name of targets.flatMap(({ headerMapping }) => Object.keys(headerMapping))) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      throw misconfigured(`${quote(name)} cannot name an HTTP header.`);
  }
  if (credentials?.type !== 'oauth-client-credentials') return;
  const url = URL.parse(credentials.tokenEndpoint ?? '');
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw misconfigured('"tokenEndpoint" must start with http:// or https://, and hold no login.');
}

function faultIn(address: string): string | undefined {
  if (!/^(?:GET|POST|PUT|PATCH|DELETE):/.test(address))
    return 'must start with GET, POST, PUT, PATCH or DELETE and a colon, as in POST:/events';
  return /^[^?]*[/:]\.\.?(?:[/?]|$)/.test(address) ? 'has . or .. in its path' : undefined;
}

export const http: Transport = {
  check,
  faultIn,
  covers: () => false,
  escape: (value) => value.replace(/[^\w:/.~-]+/g, percentEncoded),
  open: HttpSession.open,
};
