import { createHash, createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { RELEASE_NAME, releaseKeyId, releaseKeyOf, type Statement, signStatement } from '@twinseal/envelope';
import { Client, type ClientOptions } from '../../base/cli/client.ts';
import { print } from '../../base/cli/output.ts';
import { readKeyFile, readReleaseKeyFile } from '../../base/cli/release-key.ts';
import { SetupError } from '../../base/errors.ts';
import { LOADER_BYTES, LOADER_FILES, type LoaderFile, MAX_IMAGE_BYTES } from './limits.ts';
import type { Release, ReleaseKeyView, ReleaseList, Signed } from './schemas.ts';

// These commands run on the maker's computer. The private key goes no further than this file.

const RELEASES = '/api/fleet/firmware/releases';
const BYTES = { 'content-type': 'application/octet-stream' };

export interface PublishOptions extends ClientOptions {
  readonly key: string;
  readonly board: string;
  readonly release: string;
  readonly securityVersion?: number;
}

export async function makeReleaseKey(path: string): Promise<void> {
  const taken = [path, `${path}.pub`].find(existsSync);
  if (taken)
    throw new SetupError(`${taken} exists. Devices may have that key pinned, so it is left as it is.`);
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  await writeFile(path, privateKey.export({ type: 'pkcs8', format: 'pem' }), {
    flag: 'wx',
    mode: 0o600,
    flush: true,
  });
  await writeFile(`${path}.pub`, publicKey.export({ type: 'spki', format: 'pem' }), {
    flag: 'wx',
    flush: true,
  });
  console.log(`Made the release key ${releaseKeyId(releaseKeyOf(publicKey))}.
  ${path} signs releases. Keep it off the server, and keep a copy: without it, updates need a cable.
  ${path}.pub goes onto devices, with --release-key.`);
}

export async function publish(path: string, options: PublishOptions): Promise<void> {
  const { board, release: version } = options;
  for (const [flag, name] of Object.entries({ board, release: version })) {
    if (!RELEASE_NAME.test(name))
      throw new SetupError(
        `--${flag} takes up to 31 letters, digits and . _ + -, and starts with a letter or a digit.`,
      );
  }
  const privateKey = await readPrivateKey(options.key);
  const image = await readWithin(path, MAX_IMAGE_BYTES);
  if (image.includes('PRIVATE KEY-----') && image.length < 4096)
    throw new SetupError(`${path} is a private key, not an image.`);
  const loader = await loaderBeside(path);
  const client = new Client(options);
  const securityVersion = options.securityVersion ?? (await defaultSecurityVersion(client, board));
  const manifest = {
    board,
    version,
    securityVersion,
    size: image.length,
    sha256: createHash('sha256').update(image).digest('hex'),
  };

  const query = new URLSearchParams(sign({ kind: 'manifest', manifest }, privateKey));
  const release = (await json(await client.open('POST', `${RELEASES}?${query}`, image, BYTES))) as Release;
  for (const [file, bytes] of loader)
    (await client.open('PUT', `${RELEASES}/${board}/${version}/${file}`, bytes, BYTES)).resume();
  const extras = loader.length > 0 ? ', with its bootloader and partition table' : '';
  print(
    options,
    { ...release, hasLoader: release.hasLoader || loader.length > 0 },
    `Published ${version} for ${board}: ${image.length} bytes, signed by ${release.keyId}${extras}.\n` +
      `Send it to a device with: twinseal firmware rollout ${version} --thing ID`,
  );
}

export async function replaceKey(nextPath: string, options: ClientOptions & { key: string }): Promise<void> {
  const { releaseKey: nextKey } = await readReleaseKeyFile(nextPath);
  const step = sign({ kind: 'key-step', nextKey }, await readPrivateKey(options.key));
  const key = await new Client(options).call<ReleaseKeyView>('POST', '/api/fleet/firmware/keys', step);
  print(
    options,
    key,
    `Devices that trust ${key.keyId} change to ${key.replacedBy} when they are next heard. Follow it with: twinseal firmware keys`,
  );
}

function sign(statement: Statement, privateKey: KeyObject): Signed {
  const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');
  return { signed: hex(signStatement(statement, privateKey)), releaseKey: hex(releaseKeyOf(privateKey)) };
}

async function readPrivateKey(path: string): Promise<KeyObject> {
  const pem = await readKeyFile(path);
  if (pem.includes('PUBLIC KEY-----'))
    throw new SetupError(`${path} is the public key. Signing needs the private one, without .pub.`);
  try {
    const privateKey = createPrivateKey(pem.trim());
    releaseKeyOf(privateKey);
    return privateKey;
  } catch {
    throw new SetupError(`${path} is not a release key, which is an unencrypted P-256 key in PEM.`);
  }
}

async function readWithin(path: string, limit: number): Promise<Buffer> {
  const file = await stat(path);
  if (file.isDirectory())
    throw new SetupError(`${path} is a folder. Name the image in it, such as firmware.bin.`);
  if (file.size === 0 || file.size > limit)
    throw new SetupError(`${path} has ${file.size} bytes, and must have 1 to ${limit}.`);
  return readFile(path);
}

/** PlatformIO leaves both files beside the image. */
async function loaderBeside(imagePath: string): Promise<[LoaderFile, Buffer][]> {
  const pathOf = (file: LoaderFile): string => join(dirname(imagePath), `${file}.bin`);
  if (!LOADER_FILES.map(pathOf).every(existsSync)) return [];
  return Promise.all(
    LOADER_FILES.map(async (file) => [file, await readWithin(pathOf(file), LOADER_BYTES[file])]),
  );
}

/** A number from the server is never signed: a server that lied could lock devices out of every later release. */
async function defaultSecurityVersion(client: Client, board: string): Promise<number> {
  const { items } = await client.call<ReleaseList>('GET', RELEASES);
  const highest = Math.max(
    0,
    ...items.filter((each) => each.board === board).map((each) => each.securityVersion),
  );
  if (highest === 0) return 0;
  throw new SetupError(
    `A release for ${board} has security version ${highest}, and devices refuse anything lower. Give --security-version.`,
  );
}
