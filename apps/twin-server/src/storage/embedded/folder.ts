import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf, SetupError } from '../../base/errors.ts';
import { shippedPath } from '../../base/paths.ts';
import type { StoreName } from '../contract/database.ts';
import { type Database, diskFull, storageUnavailable } from '../contract/database.ts';
import { isDiskFull } from './disk.ts';
import type { Answer, Operation } from './messages.ts';

export const FILES = { data: 'data.sqlite', vault: 'vault.sqlite' } as const;

/** After a write that found no room, the disk counts as full for this long. */
const FULL_MS = 5000;

type Failure = Extract<Answer, { code: string }>;

/** Holds the number of the store's last journal entry, by which a start can tell that some are missing. */
export function progressFile(folder: string, store: StoreName): string {
  return join(folder, `${store}.progress`);
}

/** A folder's SQLite files, served by one worker thread so that no fsync blocks the event loop. */
export class SqliteFolder {
  readonly path: string;
  readonly #worker: Worker;
  readonly #awaited: ((answer: Answer) => void)[] = [];
  #failure: Answer | undefined;
  #fullAt = Number.NEGATIVE_INFINITY;

  constructor(path: string) {
    this.path = resolve(path);
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw new SetupError(`Cannot use ${this.path} as the data folder: ${messageOf(error)}`);
    }
    this.#worker = new Worker(shippedPath('dist', 'sqlite-worker.js'), {
      // Node 22 calls its SQLite experimental.
      execArgv: ['--disable-warning=ExperimentalWarning'],
      resourceLimits: { maxYoungGenerationSizeMb: 6 },
    });
    this.#worker.on('message', (answer: Answer) => this.#awaited.shift()?.(answer));
    this.#worker.on('error', (error) => this.#fail(messageOf(error)));
    this.#worker.on('exit', () => this.#fail('it is closed'));
  }

  get hasRoom(): boolean {
    return performance.now() - this.#fullAt > FULL_MS && !isDiskFull(this.path);
  }

  /** Claims the folder until `close`, or until the process ends in any way. */
  async lock(): Promise<void> {
    const answer = await this.#ask({ kind: 'lock', path: join(this.path, 'lock') });
    if ('result' in answer) return;
    throw new SetupError(
      answer.code === 'SQLITE_BUSY'
        ? `Another Twinseal is already using the data folder ${this.path}. Stop it, or set TWINSEAL_DATA_DIR to another folder.`
        : `Cannot lock the data folder ${this.path}: ${this.#explain(answer)}`,
    );
  }

  async open(name: StoreName): Promise<Database> {
    const path = join(this.path, FILES[name]);
    // SQLite gives its side files the mode of the main one.
    closeSync(openSync(path, 'a', 0o600));
    const opened = await this.#ask({ kind: 'open', path, erases: name === 'vault' });
    if ('message' in opened) throw new SetupError(`Cannot open ${path}: ${this.#explain(opened)}`);
    return {
      dialect: 'sqlite',
      query: (sql, params = []) => this.#perform({ kind: 'query', path, sql, params }),
      write: (statements) => this.#perform({ kind: 'write', path, statements }),
      close: () => this.#perform({ kind: 'close', path }),
    };
  }

  /** From now on each commit to these open, migrated stores is noted in their `progressFile`. */
  async noteProgress(): Promise<void> {
    for (const store of ['data', 'vault'] as const) {
      const [path, file] = [join(this.path, FILES[store]), progressFile(this.path, store)];
      await this.#ask({ kind: 'note-progress', path, file });
    }
  }

  async close(): Promise<void> {
    for (const file of [...Object.values(FILES), 'lock'])
      await this.#ask({ kind: 'close', path: join(this.path, file) });
    await this.#worker.terminate();
  }

  async #perform<Result>(operation: Operation): Promise<Result> {
    const answer = await this.#ask(operation);
    if ('result' in answer) return answer.result as Result;
    if (!this.#isForLackOfRoom(answer)) throw storageUnavailable(answer.message);
    this.#fullAt = performance.now();
    throw diskFull();
  }

  /** SQLite calls it an I/O error when there is no room for one of its side files. */
  #isForLackOfRoom({ code }: Failure): boolean {
    return code === 'SQLITE_FULL' || (/^SQLITE_(?:IOERR|CANTOPEN)/.test(code) && isDiskFull(this.path));
  }

  #explain(failure: Failure): string {
    const { code, message } = failure;
    if (this.#isForLackOfRoom(failure))
      return 'the disk is full. Free some space and try again. Do not delete the -wal files: they hold data.';
    if (/^SQLITE_(?:NOTADB|CORRUPT)/.test(code))
      return `${message}. Move it and its -wal file aside, and run: twinseal restore BACKUP_FOLDER`;
    return code.startsWith('SQLITE_IOERR')
      ? `${message} (${code}). Check the disk, its free space and any quota.`
      : message;
  }

  #ask(operation: Operation): Promise<Answer> {
    return new Promise((settle) => {
      if (this.#failure) return settle(this.#failure);
      this.#worker.postMessage(operation);
      this.#awaited.push(settle);
    });
  }

  #fail(message: string): void {
    this.#failure ??= { code: '', message };
    for (const settle of this.#awaited.splice(0)) settle(this.#failure);
  }
}
