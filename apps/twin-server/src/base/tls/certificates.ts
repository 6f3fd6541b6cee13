import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { messageOf, SetupError } from '../errors.ts';
import type { Settings } from '../settings/settings.ts';
import { localCertificates } from './local.ts';

/** PEM texts, in the shape that `tls.createServer` takes. */
export interface Certificates {
  readonly cert: string;
  readonly key: string;
  /** The CA for bundles to pin. Undefined for a user's own certificate that came without one. */
  readonly authority: string | undefined;
}

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

function read<Content>(flag: string, path: string, parse: (text: string) => Content): Content {
  try {
    return parse(readFileSync(path, 'utf8'));
  } catch (error) {
    throw new SetupError(`Cannot use ${flag} ${path}: ${messageOf(error)}`);
  }
}

/** The certificates in a PEM file, and nothing else that it holds, such as a private key. */
export function readCertificates(flag: string, path: string): X509Certificate[] {
  return read(flag, path, (text) => {
    const blocks = text.match(PEM_CERTIFICATE);
    if (!blocks) throw new Error('it holds no PEM certificate.');
    return blocks.map((block) => new X509Certificate(block));
  });
}

function ownCertificates(certFile: string, keyFile: string, caFile: string | undefined): Certificates {
  const chain = readCertificates('--tls-cert-file', certFile);
  const key = read('--tls-key-file', keyFile, createPrivateKey);
  const authorities = caFile === undefined ? undefined : readCertificates('--tls-ca-file', caFile);
  const [leaf] = chain;
  if (!leaf?.checkPrivateKey(key)) {
    throw new SetupError(`The key in ${keyFile} does not belong to the first certificate in ${certFile}.`);
  }
  if (Date.parse(leaf.validTo) < Date.now()) {
    throw new SetupError(`The certificate in ${certFile} expired on ${leaf.validTo}.`);
  }
  if (authorities && !authorities.some(({ publicKey }) => chain.some((link) => link.verify(publicKey)))) {
    throw new SetupError(
      `The CA in ${caFile} did not issue ${certFile}, so devices would refuse this server.`,
    );
  }
  return {
    cert: chain.join(''),
    key: key.export({ type: 'pkcs8', format: 'pem' }).toString(),
    authority: authorities?.join(''),
  };
}

/** Undefined while TLS is off. */
export async function loadCertificates(settings: Settings): Promise<Certificates | undefined> {
  const { tls, tlsCertFile, tlsKeyFile, tlsCaFile } = settings;
  if (tlsCertFile && tlsKeyFile) return ownCertificates(tlsCertFile, tlsKeyFile, tlsCaFile);
  return tls ? localCertificates(settings) : undefined;
}
