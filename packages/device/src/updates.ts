import { createHash } from 'node:crypto';
import {
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import {
  type AttemptOutcome,
  BundleError,
  FAILURE_TEXTS,
  type Manifest,
  RELEASE_NAME,
  readReleaseKey,
  type UpdateHost,
  type UpdateRecord,
} from '@twinseal/envelope';
import { flushed, replaceFile } from './files.ts';

export interface UpdateOptions {
  /** The text of the maker's `.pub` file. Only images that this key has signed are taken. */
  readonly releaseKey: string;
  /** A verified image appears here, named after its version. Starting it is up to the program. */
  readonly folder: string;
  /** Default `node`. */
  readonly board?: string;
  /** The version that the fleet shows. By default, that of the last image received. */
  readonly version?: string;
  /** Keeps the progress and the security version. Default `BUNDLE.update`, or `.update` in the folder. */
  readonly stateFile?: string;
}

export interface ReceivedUpdate {
  readonly version: string;
  readonly path: string;
}

interface Listener {
  received(update: ReceivedUpdate): void;
  problem(message: string): void;
}

const FORMAT = 'twinseal-update-state';

/** Loads an image beside the state file, so that the folder only ever holds verified ones. */
export class UpdateFiles implements UpdateHost {
  readonly board: string;
  readonly version: string | undefined;
  readonly releaseKey: Uint8Array;
  readonly #folder: string;
  readonly #stateFile: string;
  readonly #partFile: string;
  readonly #listener: Listener;
  #received: ReceivedUpdate | undefined;

  constructor({ releaseKey, folder, board = 'node', version, stateFile }: UpdateOptions, listener: Listener) {
    if (!RELEASE_NAME.test(board) || !RELEASE_NAME.test(version ?? board))
      throw new TypeError(
        'A board or a version is 1 to 31 letters, digits and . _ + -, and starts with a letter or digit.',
      );
    this.board = board;
    this.version = version;
    this.releaseKey = readReleaseKey(releaseKey);
    this.#folder = folder;
    this.#stateFile = stateFile ?? join(folder, '.update');
    this.#partFile = `${this.#stateFile}.part`;
    this.#listener = listener;
    mkdirSync(folder, { recursive: true });
  }

  load(): UpdateRecord | undefined {
    if (!existsSync(this.#stateFile)) return undefined;
    const record = this.#readRecord();
    const stored = statSync(this.#partFile, { throwIfNoEntry: false })?.size ?? 0;
    return stored < record.offset ? { ...record, offset: 0 } : record;
  }

  save(record: UpdateRecord): void {
    if (record.offset > 0) flushed(openSync(this.#partFile, 'r+'));
    replaceFile(this.#stateFile, `${JSON.stringify({ format: FORMAT, version: 1, record })}\n`);
    if (record.offset === 0 && record.state !== 'loading') rmSync(this.#partFile, { force: true });
  }

  write(offset: number, bytes: Uint8Array): void {
    const file = openSync(this.#partFile, constants.O_WRONLY | constants.O_CREAT, 0o600);
    try {
      writeSync(file, bytes, 0, bytes.length, offset);
    } finally {
      closeSync(file);
    }
  }

  hash(size: number): string {
    return createHash('sha256').update(this.#image(size)).digest('hex');
  }

  install({ version, size }: Manifest): void {
    this.#received = { version, path: join(this.#folder, version) };
    replaceFile(this.#received.path, this.#image(size), { mode: 0o644, draft: join(this.#folder, '.new') });
  }

  ended(state: AttemptOutcome, error?: unknown): void {
    if (state === 'installed' && this.#received) this.#listener.received(this.#received);
    if (error instanceof Error) this.#listener.problem(`Cannot store an update: ${error.message}`);
    else if (state !== 'installed') this.#listener.problem(`An update was refused. ${FAILURE_TEXTS[state]}`);
  }

  #image(size: number): Uint8Array {
    return readFileSync(this.#partFile).subarray(0, size);
  }

  #readRecord(): UpdateRecord {
    const text = readFileSync(this.#stateFile, 'utf8');
    try {
      const { format, version, record } = JSON.parse(text);
      if (format === FORMAT && version === 1 && Number.isInteger(record.securityVersion)) return record;
    } catch {
      // Reported below.
    }
    throw new BundleError(
      `${this.#stateFile} is damaged, or from a newer Twinseal. Delete it to start afresh.`,
    );
  }
}
