import { type KeyObject, sign, verify } from 'node:crypto';
import { concat, fromHex, toHex } from '../bytes.ts';
import { CborReader, encodeCbor } from '../wire/cbor.ts';
import { keyObjectOf, RELEASE_KEY_BYTES } from './release-key.ts';

const MANIFEST = 'twinseal/1/release';
const KEY_STEP = 'twinseal/1/release-key';
const SIGNATURE_BYTES = 64;
const dsaEncoding = 'ieee-p1363';

/** For boards and versions. Such a name is safe as a file's. */
export const RELEASE_NAME = /^[A-Za-z0-9][A-Za-z0-9._+-]{0,30}$/;
/** Leaves room for an offer's other items in the smallest inbox. */
export const MAX_STATEMENT_BYTES = 232;

export interface Manifest {
  readonly board: string;
  readonly version: string;
  /** A device refuses an image whose number is below that of one it has installed. */
  readonly securityVersion: number;
  readonly size: number;
  /** Hex. */
  readonly sha256: string;
}

/** What the holder of a release key signs. */
export type Statement =
  | { readonly kind: 'manifest'; readonly manifest: Manifest }
  | { readonly kind: 'key-step'; readonly nextKey: Uint8Array };

/** Gives `body ‖ signature(64)`. */
export function signStatement(statement: Statement, privateKey: KeyObject): Uint8Array {
  const body = encodeCbor(itemsOf(statement));
  return concat(body, sign('sha256', body, { key: privateKey, dsaEncoding }));
}

function itemsOf(statement: Statement): unknown[] {
  if (statement.kind === 'key-step') return [KEY_STEP, statement.nextKey];
  const { board, version, securityVersion, size, sha256 } = statement.manifest;
  return [MANIFEST, board, version, securityVersion, size, fromHex(sha256)];
}

/** The statement, or why it cannot be trusted. Nothing is parsed before the signature has verified. */
export function openStatement(
  signed: Uint8Array,
  releaseKey: Uint8Array,
): Statement | 'bad-signature' | 'bad-manifest' {
  const body = signed.subarray(0, -SIGNATURE_BYTES);
  if (body.length === 0 || !isSignedBy(releaseKey, body, signed.subarray(body.length)))
    return 'bad-signature';
  try {
    return readStatement(new CborReader(body));
  } catch {
    return 'bad-manifest';
  }
}

function isSignedBy(releaseKey: Uint8Array, body: Uint8Array, signature: Uint8Array): boolean {
  try {
    return verify('sha256', body, { key: keyObjectOf(releaseKey), dsaEncoding }, signature);
  } catch {
    return false;
  }
}

function readStatement(reader: CborReader): Statement {
  reader.array(2);
  const label = reader.text();
  if (label === KEY_STEP) {
    const nextKey = reader.bytes(RELEASE_KEY_BYTES);
    keyObjectOf(nextKey);
    return { kind: 'key-step', nextKey };
  }
  const [board, version, securityVersion, size] = [
    reader.text(),
    reader.text(),
    reader.count(),
    reader.count(),
  ];
  const hasGoodNames = RELEASE_NAME.test(board) && RELEASE_NAME.test(version);
  if (label !== MANIFEST || !hasGoodNames || size === 0 || Math.max(size, securityVersion) > 0xffffffff)
    throw new Error('not a manifest');
  return {
    kind: 'manifest',
    manifest: { board, version, securityVersion, size, sha256: toHex(reader.bytes(32)) },
  };
}
