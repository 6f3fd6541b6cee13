import { type Connection, MASK, type Target } from '../schemas.ts';
import { endpointOf } from './endpoint.ts';
import { misconfigured } from './refusal.ts';

const SECRET_NAME = /auth|cookie|token|secret|passw|credential|signature|key$/i;
const SECRET_PARAMETER = new RegExp(`${SECRET_NAME.source}|^(?:p|sig|code)$`, 'i');
/** A segment of a path that looks random, as the tokens in the addresses of Slack and ThingsBoard do. */
const TOKEN_SEGMENT = /(?<=\/)(?:(?=[a-z]*\d)[a-z\d]{20,}|\*{5})(?=[/?]|$)/gi;
const MARKED_SECRET = /(?<=\{\{ {0,9}secret:).*?(?= {0,9}\}\})/gs;
const ONLY_A_PLACEHOLDER = /^\{\{ *[\w:.-]+ *\}\}$/;

/** Gets a secret and a name for its place, and returns what is to stand there. */
type Replace = (secret: string, place: string) => string;

/** The connection as it may be shown. */
export function masked(connection: Connection): Connection {
  const mask = (): string => MASK;
  const targets = connection.targets.map((target) => replaceInTarget(target, mask));
  return { ...replaceInConnection(connection, mask), targets };
}

/** Puts the stored secrets where `given` has masks. They never go to another host than they were given for. */
export function unmasked(given: Connection, stored: Connection | undefined): Connection {
  const known = stored && destinationOf(stored) === destinationOf(given) ? stored : undefined;
  const earlier = earlierTargets(given, known).map((index) => known?.targets[index]);
  return {
    ...replaceInConnection(given, restoring(replaceInConnection, known)),
    targets: given.targets.map((target, index) =>
      replaceInTarget(target, restoring(replaceInTarget, earlier[index])),
    ),
  };
}

/**
 * For each target, the index of the one that it continues, or -1. Ever looser likenesses decide, but only
 * where as many are alike before as after: a guess could give one target another's secret.
 */
export function earlierTargets(given: Connection, stored: Connection | undefined): number[] {
  const [after, before] = [masked(given).targets, stored ? masked(stored).targets : []];
  const found = after.map(() => -1);
  const likenesses: ((target: Target) => unknown)[] = [
    (target) => target,
    ({ address, authorizationContext }) => [address, authorizationContext],
    ({ address }) => address,
    ({ authorizationContext }) => authorizationContext,
    () => 'any',
  ];
  for (const likeness of likenesses) {
    const keyOf = (target: Target): string => JSON.stringify(likeness(target));
    for (const key of new Set(after.map(keyOf))) {
      const news = after.flatMap((target, index) =>
        found[index] === -1 && keyOf(target) === key ? index : [],
      );
      const olds = before.flatMap((target, index) =>
        !found.includes(index) && keyOf(target) === key ? index : [],
      );
      if (news.length === olds.length)
        for (const [rank, index] of news.entries()) found[index] = olds[rank] ?? -1;
    }
  }
  return found;
}

function destinationOf(connection: Connection): string {
  const { host, port, tls } = endpointOf(connection);
  const { specificConfig, credentials } = connection;
  return [host, port, tls !== undefined, specificConfig?.bootstrapServers, credentials?.tokenEndpoint].join(
    ' ',
  );
}

function restoring<Part>(visit: (part: Part, replace: Replace) => Part, stored: Part | undefined): Replace {
  const secrets = new Map<string, string>();
  if (stored) {
    visit(stored, (secret, place) => {
      secrets.set(place, secret);
      return secret;
    });
  }
  return (given, place) => {
    const secret = given === MASK ? secrets.get(place) : given;
    if (secret !== undefined) return secret;
    throw misconfigured(
      `Enter ${place} again in place of ${MASK}.`,
      'A stored secret is kept only while the host and port stay, and it is clear which target had it.',
    );
  };
}

function replaceInConnection(connection: Connection, replace: Replace): Connection {
  const { uri, credentials, specificConfig, sources } = connection;
  return {
    ...connection,
    uri: replaceInUri(uri, replace),
    sources: sources.map((source, index) => ({
      ...source,
      replyTarget: {
        ...source.replyTarget,
        headerMapping: replaceInMap(
          source.replyTarget.headerMapping,
          `source ${index + 1}'s header`,
          replace,
        ),
      },
    })),
    ...(specificConfig && { specificConfig: replaceInMap(specificConfig, 'the setting', replace) }),
    ...(credentials && {
      credentials: replaceInMap(credentials, "the credentials'", replace, /^(?:key|password|clientSecret)$/),
    }),
  };
}

function replaceInUri(uri: string, replace: Replace): string {
  const url = new URL(uri);
  const { href } = url;
  if (url.password) url.password = replace(url.password, 'the password');
  // A user name without a password is most often a token.
  else if (url.username) url.username = replace(url.username, 'the token');
  url.pathname = replaceEach(url.pathname, TOKEN_SEGMENT, "the uri's token", replace);
  if (url.href === href) return uri;
  return uri.endsWith('/') ? url.href : url.href.replace(/\/$/, '');
}

function replaceInTarget(target: Target, replace: Replace): Target {
  let address = replaceEach(target.address, MARKED_SECRET, "the address's secret", replace);
  if (/^[A-Z]+:/.test(address)) {
    address = replaceEach(address, TOKEN_SEGMENT, "the address's token", replace).replace(
      /(?<=[?&])([^=&]+)=([^&]+)/g,
      (whole, name: string, value: string) =>
        isSecret(SECRET_PARAMETER, name, value)
          ? `${name}=${replace(value, `the parameter ${name}`)}`
          : whole,
    );
  }
  return { ...target, address, headerMapping: replaceInMap(target.headerMapping, 'the header', replace) };
}

function replaceEach(text: string, secrets: RegExp, noun: string, replace: Replace): string {
  let count = 0;
  return text.replace(secrets, (secret) => replace(secret, `${noun} ${++count}`));
}

function replaceInMap<Value extends string | null>(
  map: Record<string, Value>,
  noun: string,
  replace: Replace,
  names = SECRET_NAME,
): Record<string, Value | string> {
  const entries = Object.entries(map).map(([name, value]) => [
    name,
    value && isSecret(names, name, value)
      ? replace(value, `${noun} ${name}`)
      : value && replaceEach(value, MARKED_SECRET, `${noun} ${name}, secret`, replace),
  ]);
  return Object.fromEntries(entries);
}

function isSecret(names: RegExp, name: string, value: string): boolean {
  return names.test(name) && !ONLY_A_PLACEHOLDER.test(value) && value.search(MARKED_SECRET) < 0;
}
