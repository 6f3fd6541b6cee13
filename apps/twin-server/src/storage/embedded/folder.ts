import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf, SetupError } from '../../base/errors.ts';
import { shippedPath } from '../../base/paths.ts';
import type { StoreName } from '../contract/database.ts';
import { type Database, diskFull, storageUnavailable } from '../contract/database.ts';
import type { Answer, Operation } from './messages.ts';

export const FILES = { data: 'data.sqlite', vault: 'vault.sqlite' } as const;

/** A folder's SQLite files, served by one worker thread so that no fsync blocks the event loop. */
export class SqliteFolder {
  readonly path: string;
  readonly #worker: Worker;
  readonly #awaited: ((answer: Answer) => void)[] = [];
  #failure: Answer | undefined;

  constructor(path: string) {
    this.path = resolve(path);
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
    } catch (error) {
      throw new SetupError(`Cannot use ${this.path} as the data folder: ${messageOf(error)}`);
    }
    this.#worker = new Worker(shippedPath('dist', 'sqlite-worker.js'), {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 6 },
    });
    this.#worker.on('message', (answer: Answer) => this.#awaited.shift()?.(answer));
    this.#worker.on('error', (error) => this.#fail(messageOf(error)));
    this.#worker.on('exit', () => this.#fail('it is closed'));
  }

  /** Claims the folder until `close`, or until the process ends in any way. */
  async lock(): Promise<void> {
    const answer = await this.#ask({ kind: 'lock', path: join(this.path, 'lock') });
    if ('result' in answer) return;
    throw new SetupError(
      answer.code === 'SQLITE_BUSY'
        ? `Another Twinseal is already using the data folder ${this.path}. Stop it, or set TWINSEAL_DATA_DIR to another folder.`
        : `Cannot lock the data folder ${this.path}: ${answer.message}`,
    );
  }

  async open(name: StoreName): Promise<Database> {
    const path = join(this.path, FILES[name]);
    // SQLite gives its side files the mode of the main one.
    closeSync(openSync(path, 'a', 0o600));
    const opened = await this.#ask({ kind: 'open', path, erases: name === 'vault' });
    if ('message' in opened) throw new SetupError(`Cannot open ${path}: ${opened.message}`);
    return {
      dialect: 'sqlite',
      query: (sql, params = []) => this.#perform({ kind: 'query', path, sql, params }),
      write: (statements) => this.#perform({ kind: 'write', path, statements }),
      close: () => this.#perform({ kind: 'close', path }),
    };
  }

  async close(): Promise<void> {
    for (const file of [...Object.values(FILES), 'lock'])
      await this.#ask({ kind: 'close', path: join(this.path, file) });
    await this.#worker.terminate();
  }

  async #perform<Result>(operation: Operation): Promise<Result> {
    const answer = await this.#ask(operation);
    if ('result' in answer) return answer.result as Result;
    throw answer.code === 'SQLITE_FULL' ? diskFull() : storageUnavailable(answer.message);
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
