import { randomBytes } from 'node:crypto';
import { ApiError, SetupError } from '../../base/errors.ts';
import { records, type Store } from '../../storage/contract/collection.ts';
import { record as audit } from '../audit/audit.ts';
import type { MasterKey, MasterKeySource } from './master-key.ts';
import type { MasterKeyStatus } from './schemas.ts';
import { decrypt, encrypt, type Secrets, type Wrapped } from './wrapping.ts';

interface KeyringRecord {
  readonly format: 1;
  readonly fingerprint: string;
  readonly changedAt: number;
  /** The wrapping keys, oldest first, each encrypted under the master key. */
  readonly generations: readonly string[];
}

type Vault = Pick<Store, 'get' | 'transact' | 'catchUp'>;

const keyrings = records<KeyringRecord>('keyring', { inVault: true });
const KEY = 'keyring';

/**
 * The master key guards a few wrapping keys, and those guard every secret. Changing the master key
 * thus rewrites one record. Each change also adds a wrapping key, so that an old master key with an
 * old copy of the vault opens nothing that is made afterwards.
 */
export class Keyring implements Secrets {
  readonly #vault: Vault;
  readonly #source: MasterKeySource;
  #masters: MasterKey[];
  #opened: { record: KeyringRecord; keys: Buffer[] } | undefined;
  #changing: Promise<unknown> = Promise.resolve();

  private constructor(vault: Vault, source: MasterKeySource, masters: MasterKey[]) {
    this.#vault = vault;
    this.#source = source;
    this.#masters = masters;
  }

  /** A wrong or missing master key throws a SetupError before anything is written. */
  static async open(vault: Vault, source: MasterKeySource): Promise<Keyring> {
    if (!vault.get(keyrings, KEY)) await createKeyring(vault, source);
    const { current, next } = await source.read();
    const keyring = new Keyring(
      vault,
      source,
      [current, next].filter((master) => master !== undefined),
    );
    const { fingerprint } = keyring.#open().record;
    if (next?.fingerprint === fingerprint) await source.adoptNext();
    return keyring;
  }

  wrap(purpose: string, secret: Uint8Array): Wrapped {
    const { keys } = this.#open();
    return `${keys.length - 1}.${encrypt(generation(keys, keys.length - 1), purpose, secret)}`;
  }

  unwrap(purpose: string, wrapped: Wrapped): Buffer {
    const [index, text = ''] = wrapped.split('.');
    const secret = decrypt(generation(this.#open().keys, Number(index)), purpose, text);
    if (!secret)
      throw new Error(`The stored secret ${purpose} is damaged, or comes from another installation.`);
    return secret;
  }

  get status(): MasterKeyStatus {
    const { fingerprint, changedAt } = this.#open().record;
    const source = this.#source.kind;
    const hasNext = this.#masters.length > 1 && this.#masters[1]?.fingerprint !== fingerprint;
    // A new key in one server's file would lock the others out of the vault.
    const isShared = this.#vault.catchUp !== undefined;
    return { source, fingerprint, changedAt, canChange: source === 'file' ? !isShared : hasNext };
  }

  changeMasterKey(actor: string): Promise<void> {
    const changed = this.#changing.then(() => this.#change(actor));
    this.#changing = changed.catch(() => {});
    return changed;
  }

  async #change(actor: string): Promise<void> {
    const next = this.status.canChange ? await this.#source.prepareNext() : undefined;
    if (!next) {
      throw new ApiError(
        409,
        'keys:master.unchanged',
        this.#source.kind === 'file'
          ? 'The master key comes from a file, and other servers on this database would not get the new one.'
          : 'The master key comes from TWINSEAL_MASTER_KEY, and no new one is waiting.',
        'Restart every server with the current key in TWINSEAL_MASTER_KEY and the new one in TWINSEAL_NEXT_MASTER_KEY, then ask again.',
      );
    }
    const { record, keys } = this.#open();
    this.#masters = [...this.#masters.filter(({ fingerprint }) => fingerprint === record.fingerprint), next];
    const generations = seal([...keys, randomBytes(32)], next);
    await this.#vault.transact((transaction) => {
      // Another server may have made this very change, and used its new wrapping key already.
      if (transaction.get(keyrings, KEY)?.fingerprint === next.fingerprint) return;
      const { fingerprint } = next;
      transaction.write(keyrings, KEY, { format: 1, fingerprint, changedAt: transaction.now, generations });
      audit(transaction, { actor, action: 'master-key.change', target: fingerprint });
    });
    await this.#source.adoptNext();
  }

  #open(): { record: KeyringRecord; keys: Buffer[] } {
    const record = this.#vault.get(keyrings, KEY);
    if (record === undefined) throw new Error('The vault has lost its keyring.');
    if (this.#opened?.record === record) return this.#opened;
    for (const master of this.#masters) {
      const keys = record.generations.map((text, index) => decrypt(master.key, purposeOf(index), text));
      if (!keys.every((key) => key !== undefined)) continue;
      this.#opened = { record, keys };
      return this.#opened;
    }
    throw wrongKey(this.#source, this.#masters[0], record);
  }
}

async function createKeyring(vault: Vault, source: MasterKeySource): Promise<void> {
  const { current } = await source.read();
  const master = current ?? (await source.prepareNext());
  if (!master) throw new SetupError(`There is no master key in ${source.name}.`);
  const generations = seal([randomBytes(32)], master);
  await vault.transact((transaction) => {
    if (transaction.get(keyrings, KEY)) return;
    const { fingerprint } = master;
    transaction.write(keyrings, KEY, { format: 1, fingerprint, changedAt: transaction.now, generations });
  });
}

function wrongKey(source: MasterKeySource, given: MasterKey | undefined, record: KeyringRecord): SetupError {
  const fault = given
    ? `The master key in ${source.name} is wrong: its fingerprint is ${given.fingerprint}`
    : `The master key is missing: ${source.name} does not exist and TWINSEAL_MASTER_KEY is not set`;
  return new SetupError(
    `${fault}, and the stored keys are encrypted under ${record.fingerprint}.\n` +
      'Put that key back in its file or in TWINSEAL_MASTER_KEY. Nothing was changed.',
  );
}

function seal(keys: readonly Buffer[], master: MasterKey): string[] {
  return keys.map((key, index) => encrypt(master.key, purposeOf(index), key));
}

function purposeOf(index: number): string {
  return `wrapping-key/${index}`;
}

function generation(keys: readonly Buffer[], index: number): Buffer {
  const key = keys[index];
  if (!key)
    throw new Error('A stored secret is newer than the keyring. Were the keys restored from a backup?');
  return key;
}
