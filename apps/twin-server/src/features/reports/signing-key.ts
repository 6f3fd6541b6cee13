import { createPrivateKey, createPublicKey, generateKeyPairSync, sign } from 'node:crypto';
import { record as audit } from '../../core/audit/audit.ts';
import type { Wrapped } from '../../core/keys/wrapping.ts';
import { records } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import { fingerprintOf } from './format.ts';
import type { Signer } from './schemas.ts';

interface KeyRecord extends Signer {
  readonly privateKey: Wrapped;
}

const keys = records<KeyRecord>('report-keys', { inVault: true });
const CURRENT = 'current';
const PURPOSE = 'report-key';

type Parts = Needs<'vault' | 'secrets'>;

export interface SigningKey {
  readonly signer: Signer;
  sign(message: Uint8Array): Buffer;
}

/** The installation's key, which is made when it is first needed. */
export async function signingKey(parts: Parts): Promise<SigningKey> {
  await parts.vault.catchUp?.();
  const { privateKey, ...signer } = parts.vault.get(keys, CURRENT) ?? (await makeKey(parts));
  const open = (): Buffer => parts.secrets.unwrap(PURPOSE, privateKey);
  return {
    signer,
    sign: (message) => sign(null, message, createPrivateKey({ key: open(), type: 'pkcs8', format: 'der' })),
  };
}

/** With `actor`, it takes the place of the key there is. Reports carry their public key, so old ones still verify. */
export function makeKey({ vault, secrets }: Parts, actor?: string): Promise<KeyRecord> {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519', {
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'der' },
  });
  const made = {
    publicKey,
    fingerprint: fingerprintOf(createPublicKey(publicKey)),
    privateKey: secrets.wrap(PURPOSE, privateKey),
  };
  return vault.transact((transaction) => {
    const known = transaction.get(keys, CURRENT);
    if (known && actor === undefined) return known;
    const key = { ...made, since: transaction.now };
    transaction.write(keys, CURRENT, key);
    const detail = { former: known?.fingerprint };
    if (actor) audit(transaction, { actor, action: 'report-key.replace', target: key.fingerprint, detail });
    return key;
  });
}
