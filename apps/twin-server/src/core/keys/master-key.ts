import { hkdfSync, randomBytes } from 'node:crypto';
import { open, readFile, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, SetupError } from '../../base/errors.ts';
import type { Settings } from '../../base/settings/settings.ts';

export const MASTER_KEY_FILE = 'master.key';
const MIN_LENGTH = 32;

export interface MasterKey {
  readonly key: Uint8Array;
  /** Names the key in messages without giving it away. */
  readonly fingerprint: string;
}

/**
 * Where the master key comes from. During a change there are two, the current one and the next, and
 * whichever opens the keyring is in force. So a change may stop at any point.
 */
export interface MasterKeySource {
  readonly kind: 'file' | 'variable';
  /** As messages call it. */
  readonly name: string;
  read(): Promise<{ current: MasterKey | undefined; next: MasterKey | undefined }>;
  /** Has a next key safely kept, and returns it. */
  prepareNext(): Promise<MasterKey | undefined>;
  /** Makes the next key the current one, as far as the server can. */
  adoptNext(): Promise<void>;
}

export function masterKeySource(
  settings: Pick<Settings, 'dataDir' | 'masterKey' | 'nextMasterKey'>,
): MasterKeySource {
  const { masterKey, nextMasterKey, dataDir } = settings;
  if (masterKey !== undefined) return fromVariables(masterKey, nextMasterKey);
  if (nextMasterKey === undefined) return fromFile(join(dataDir, MASTER_KEY_FILE));
  throw new SetupError('TWINSEAL_NEXT_MASTER_KEY needs TWINSEAL_MASTER_KEY, set to the current master key.');
}

function fromVariables(currentText: string, nextText: string | undefined): MasterKeySource {
  const name = 'TWINSEAL_MASTER_KEY';
  const current = parse(currentText, name);
  const next = nextText === undefined ? undefined : parse(nextText, 'TWINSEAL_NEXT_MASTER_KEY');
  return {
    kind: 'variable',
    name,
    read: async () => ({ current, next }),
    prepareNext: async () => next,
    adoptNext: async () => {},
  };
}

function fromFile(path: string): MasterKeySource {
  const nextPath = `${path}.next`;
  return {
    kind: 'file',
    name: path,
    read: async () => ({ current: await readKeyFile(path), next: await readKeyFile(nextPath) }),
    // A new key left by an interrupted change may be in use already, so it is never replaced.
    prepareNext: async () => (await readKeyFile(nextPath)) ?? writeKeyFile(nextPath),
    adoptNext: () => renameDurably(nextPath, path),
  };
}

function parse(text: string, origin: string): MasterKey {
  const secret = text.trim();
  if (secret.length < MIN_LENGTH) {
    throw new SetupError(
      `The master key in ${origin} is too short: it needs at least ${MIN_LENGTH} random characters, ` +
        'such as `openssl rand -hex 32` prints.',
    );
  }
  const derive = (label: string, length: number): Buffer =>
    Buffer.from(hkdfSync('sha256', secret, '', `twinseal/1/${label}`, length));
  return { key: derive('master-key', 32), fingerprint: derive('master-key-fingerprint', 4).toString('hex') };
}

async function readKeyFile(path: string): Promise<MasterKey | undefined> {
  const text = await readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return undefined;
    throw new SetupError(`Cannot read the master key: ${messageOf(error)}`);
  });
  return text === undefined ? undefined : parse(text, path);
}

async function writeKeyFile(path: string): Promise<MasterKey> {
  const text = randomBytes(32).toString('hex');
  const file = await open(`${path}.tmp`, 'w', 0o600);
  try {
    await file.writeFile(`${text}\n`);
    await file.sync();
  } finally {
    await file.close();
  }
  await renameDurably(`${path}.tmp`, path);
  return parse(text, path);
}

async function renameDurably(from: string, to: string): Promise<void> {
  await rename(from, to);
  // Windows cannot sync a folder.
  if (process.platform === 'win32') return;
  const folder = await open(dirname(to), 'r');
  await folder.sync().finally(() => folder.close());
}
