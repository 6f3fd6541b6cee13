import { createHash, generateKeyPairSync } from 'node:crypto';
import { releaseKeyId, releaseKeyOf, type Statement, signStatement } from '@twinseal/envelope';
import type { apiClient } from '../support/client.ts';

export const RELEASES = '/api/fleet/firmware/releases';
export const ROLLOUTS = '/api/fleet/firmware/rollouts';
export const KEYS = '/api/fleet/firmware/keys';

export function makeKey() {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const bytes = releaseKeyOf(publicKey);
  const hex = (some: Uint8Array): string => Buffer.from(some).toString('hex');
  return {
    bytes,
    id: releaseKeyId(bytes),
    pem: String(publicKey.export({ type: 'spki', format: 'pem' })),
    sign: (statement: Statement) => ({
      signed: hex(signStatement(statement, privateKey)),
      releaseKey: hex(bytes),
    }),
  };
}

export interface Publication {
  readonly key: ReturnType<typeof makeKey>;
  readonly board: string;
  readonly version: string;
  readonly image: Buffer;
  readonly securityVersion?: number;
  /** Uploaded in place of the image that was signed. */
  readonly body?: Buffer;
}

/** What `twinseal firmware publish` does, without a process. */
export function publish(client: ReturnType<typeof apiClient>, publication: Publication) {
  const { key, board, version, image, securityVersion = 0, body = image } = publication;
  const manifest = {
    board,
    version,
    securityVersion,
    size: image.length,
    sha256: createHash('sha256').update(image).digest('hex'),
  };
  return client.post(`${RELEASES}?${new URLSearchParams(key.sign({ kind: 'manifest', manifest }))}`, body);
}
