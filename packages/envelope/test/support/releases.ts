import { createECDH, createHash, createPrivateKey } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { releaseKeyId, signStatement } from '../../src/index.ts';

export const BOARD = 'rig';

function keyPair(fill) {
  const curve = createECDH('prime256v1');
  const secret = Buffer.alloc(32, fill);
  curve.setPrivateKey(secret);
  const point = curve.getPublicKey();
  const [x, y, d] = [point.subarray(1, 33), point.subarray(33), secret].map((n) => n.toString('base64url'));
  return {
    point,
    privateKey: createPrivateKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y, d } }),
  };
}

const [first, second, stranger] = [1, 2, 3].map(keyPair);

/** Devices start with this key, and the step leads them to the second. */
export const RELEASE_KEY = first.point;
export const KEY_STEP = {
  from: releaseKeyId(first.point),
  signed: signStatement({ kind: 'key-step', nextKey: second.point }, first.privateKey),
};

/** No device may take one that is `forbidden`, and one that `crashes` never reaches the server. */
function release(version, securityVersion, size, { key = first, board = BOARD, served, ...more } = {}) {
  const image = Buffer.alloc(size, `${version} private `);
  const sha256 = createHash('sha256').update(image).digest('hex');
  const manifest = { board, version, securityVersion, size, sha256 };
  const signed = signStatement({ kind: 'manifest', manifest }, key.privateKey);
  return { ...manifest, ...more, signed, image: served ?? image, crc: crc32(served ?? image) };
}

export const RELEASES = [
  release('1', 0, 5000),
  // Large enough for the C library to save its progress.
  release('2', 1, 18_000),
  release('3', 2, 1500),
  release('4', 2, 1500, { key: second }),
  release('5', 3, 1500, { crashes: true }),
  release('6', 3, 1500, { key: stranger, forbidden: true }),
  release('7', 3, 1500, { board: 'other', forbidden: true }),
  release('8', 3, 1500, { served: Buffer.alloc(1500, 8), forbidden: true }),
];

/** Any device takes this one, after the key step. */
export const LAST_RELEASE = release('9', 3, 1500, { key: second });
