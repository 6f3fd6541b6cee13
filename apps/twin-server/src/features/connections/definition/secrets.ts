import { type Connection, MASK, type Target } from '../schemas.ts';
import { endpointOf } from './endpoint.ts';
import { misconfigured } from './refusal.ts';

const SECRET_NAME = /auth|cookie|token|secret|passw|credential|signature|(?:api|access|functions)[-_]?key/i;
const SECRET_PARAMETER = new RegExp(`${SECRET_NAME.source}|^(?:p|key|sig|code)$`, 'i');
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

/** For each target, the index of the one that it continues: by address, or else by place. -1 if it is new. */
export function earlierTargets(given: Connection, stored: Connection | undefined): number[] {
  const free: (string | undefined)[] = stored ? masked(stored).targets.map(({ address }) => address) : [];
  const take = (index: number): number => {
    if (free[index] === undefined) return -1;
    free[index] = undefined;
    return index;
  };
  return masked(given)
    .targets.map(({ address }) => take(free.indexOf(address)))
    .map((found, index) => (found < 0 ? take(index) : found));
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
      'A stored secret is kept only while the connection leads to the same host and port.',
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
  if (url.password) url.password = replace(url.password, 'the password');
  // A user name without a password is most often a token.
  else if (url.username) url.username = replace(url.username, 'the token');
  else return uri;
  return uri.endsWith('/') ? url.href : url.href.replace(/\/$/, '');
}

function replaceInTarget(target: Target, replace: Replace): Target {
  const address = target.address.replace(
    /(?<=[?&])([^=&]+)=([^&]+)/g,
    (whole, name: string, value: string) =>
      isSecret(SECRET_PARAMETER, name, value) ? `${name}=${replace(value, `the parameter ${name}`)}` : whole,
  );
  return { ...target, address, headerMapping: replaceInMap(target.headerMapping, 'the header', replace) };
}

function replaceInMap<Value extends string | null>(
  map: Record<string, Value>,
  noun: string,
  replace: Replace,
  names = SECRET_NAME,
): Record<string, Value | string> {
  const entries = Object.entries(map).map(([name, value]) => [
    name,
    value && isSecret(names, name, value) ? replace(value, `${noun} ${name}`) : value,
  ]);
  return Object.fromEntries(entries);
}

function isSecret(names: RegExp, name: string, value: string): boolean {
  return names.test(name) && !ONLY_A_PLACEHOLDER.test(value);
}
