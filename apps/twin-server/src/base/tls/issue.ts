import { generateKeyPair, randomBytes } from 'node:crypto';
import { isIP } from 'node:net';
import { promisify } from 'node:util';
import forge from 'node-forge';

/** A certificate and its private key, as PEM. */
export interface Identity {
  readonly cert: string;
  readonly key: string;
}

const { pki } = forge;
const DAY_MS = 24 * 3_600_000;
const AUTHORITY_DAYS = 30 * 365;
/** Apple's systems refuse a server certificate that lasts more than 825 days. */
const SERVER_DAYS = 820;
const DNS_NAME = 2;
const IP_ADDRESS = 7;

/** Without an issuer, the certificate signs itself. node-forge signs with RSA only. */
async function issue(name: string, days: number, extensions: object[], issuer?: Identity): Promise<Identity> {
  const { publicKey, privateKey } = await promisify(generateKeyPair)('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });
  const certificate = pki.createCertificate();
  certificate.publicKey = pki.publicKeyFromPem(publicKey);
  // The first byte keeps the number positive.
  certificate.serialNumber = `01${randomBytes(15).toString('hex')}`;
  certificate.validity.notBefore = new Date(Date.now() - DAY_MS);
  certificate.validity.notAfter = new Date(Date.now() + days * DAY_MS);
  certificate.setSubject([{ name: 'commonName', value: name }]);
  const signer = issuer ? pki.certificateFromPem(issuer.cert) : certificate;
  certificate.setIssuer(signer.subject.attributes);
  certificate.setExtensions([
    ...extensions,
    { name: 'subjectKeyIdentifier' },
    { name: 'authorityKeyIdentifier', keyIdentifier: signer.generateSubjectKeyIdentifier().getBytes() },
  ]);
  certificate.sign(pki.privateKeyFromPem(issuer?.key ?? privateKey), forge.md.sha256.create());
  return { cert: pki.certificateToPem(certificate).replaceAll('\r', ''), key: privateKey };
}

export function issueAuthority(): Promise<Identity> {
  return issue(`Twinseal local CA ${randomBytes(4).toString('hex')}`, AUTHORITY_DAYS, [
    { name: 'basicConstraints', critical: true, cA: true, pathLenConstraint: 0 },
    { name: 'keyUsage', critical: true, keyCertSign: true, cRLSign: true },
  ]);
}

export function issueForServer(authority: Identity, names: string[]): Promise<Identity> {
  const altNames = [
    // mbedTLS 2 looks for an IPv4 address among the DNS names only.
    ...names.filter((name) => isIP(name) !== 6).map((value) => ({ type: DNS_NAME, value })),
    ...names.filter((name) => isIP(name)).map((ip) => ({ type: IP_ADDRESS, ip })),
  ];
  const extensions = [
    { name: 'basicConstraints', critical: true, cA: false },
    { name: 'keyUsage', critical: true, digitalSignature: true, keyEncipherment: true },
    { name: 'extKeyUsage', serverAuth: true },
    { name: 'subjectAltName', altNames },
  ];
  return issue('Twinseal server', SERVER_DAYS, extensions, authority);
}
