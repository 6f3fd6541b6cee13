import { X509Certificate } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { messageOf, SetupError } from '../errors.ts';
import type { Settings } from '../settings/settings.ts';
import type { Certificates } from './certificates.ts';
import type { Identity } from './issue.ts';

const RENEW_AFTER_MS = 30 * 24 * 3_600_000;

/** Every name and address at which a browser or a device is likely to look for this server. */
function namesOf({ httpHost, mqttHost, publicUrl, deviceBrokerUrl, tlsNames }: Settings): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((list = []) =>
    list.filter(({ family }) => family === 'IPv4').map(({ address }) => address),
  );
  const published = [publicUrl, deviceBrokerUrl].flatMap((url) =>
    url ? new URL(url).hostname.replace(/^\[|\]$/g, '') : [],
  );
  const own = ['localhost', '127.0.0.1', '::1', hostname(), `${hostname()}.local`, ...addresses];
  const names = [...own, httpHost, mqttHost, ...published, ...(tlsNames?.split(',') ?? [])];
  return [...new Set(names)].filter(
    (name) => /^[\w.:*-]+$/.test(name) && name !== '0.0.0.0' && name !== '::',
  );
}

/** A key and its certificate share one file, so that a crash cannot leave one without the other. */
function load(path: string): Identity | undefined {
  if (!existsSync(path)) return undefined;
  const [key = '', cert = ''] = readFileSync(path, 'utf8').split(/(?=-----BEGIN CERTIFICATE-----)/);
  return { key, cert };
}

function save(path: string, identity: Identity): Identity {
  writeFileSync(`${path}.tmp`, identity.key + identity.cert, { mode: 0o600, flush: true });
  renameSync(`${path}.tmp`, path);
  return identity;
}

function stillServes(server: Identity, authority: Identity, names: string[]): boolean {
  const certificate = new X509Certificate(server.cert);
  return (
    certificate.verify(new X509Certificate(authority.cert).publicKey) &&
    Date.parse(certificate.validFrom) > Date.now() - RENEW_AFTER_MS &&
    // One that was issued while the clock was ahead is not valid yet.
    Date.parse(certificate.validFrom) <= Date.now() &&
    names.every((name) => (isIP(name) ? certificate.checkIP(name) : certificate.checkHost(name)))
  );
}

/** The CA is made once, since bundles pin it. The server's certificate follows its names and its age. */
export async function localCertificates(settings: Settings): Promise<Certificates> {
  const folder = join(settings.dataDir, 'tls');
  const authorityFile = join(folder, 'ca-private.pem');
  const serverFile = join(folder, 'server-private.pem');
  const names = namesOf(settings);
  const issuing = (): Promise<typeof import('./issue.ts')> => import('./issue.ts');
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const authority = load(authorityFile) ?? save(authorityFile, await (await issuing()).issueAuthority());
    let server = load(serverFile);
    if (!server || !stillServes(server, authority, names)) {
      server = save(serverFile, await (await issuing()).issueForServer(authority, names));
    }
    writeFileSync(join(folder, 'ca.pem'), authority.cert);
    return { ...server, authority: authority.cert };
  } catch (error) {
    throw new SetupError(`Cannot use the local CA in ${folder}: ${messageOf(error)}`);
  }
}
