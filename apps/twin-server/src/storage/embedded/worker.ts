import { closeSync, openSync, writeSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../base/errors.ts';
import type { Statement } from '../contract/database.ts';
import { codeOf, loadDriver, type Prepared, type Sqlite } from './driver.ts';
import type { Answer, Operation } from './messages.ts';

const MAX_PREPARED = 200;
/** Leaves no deleted content in free pages or in the write-ahead log. */
const ERASE_PROMPTLY =
  'PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 1; PRAGMA journal_size_limit = 0';

const Driver = await loadDriver();

class Connection {
  readonly sqlite: Sqlite;
  readonly #prepared = new Map<string, Prepared>();
  #progressFile: number | undefined;

  constructor(path: string, timeout: number) {
    this.sqlite = new Driver(path);
    this.sqlite.exec(`PRAGMA busy_timeout = ${timeout}`);
  }

  prepare(sql: string): Prepared {
    let statement = this.#prepared.get(sql);
    if (!statement) {
      if (this.#prepared.size >= MAX_PREPARED) this.#prepared.clear();
      statement = this.sqlite.prepare(sql);
      this.#prepared.set(sql, statement);
    }
    return statement;
  }

  write(statements: readonly Statement[]): boolean {
    this.prepare('BEGIN IMMEDIATE').run();
    let isCommitted = false;
    try {
      for (const { sql, params = [], guards } of statements) {
        if (this.prepare(sql).run(...params).changes === 0 && guards) return false;
      }
      this.prepare('COMMIT').run();
      isCommitted = true;
      this.#noteProgress();
      return true;
    } finally {
      if (!isCommitted) this.#rollBack();
    }
  }

  noteProgressIn(file: string): void {
    this.#progressFile = openSync(file, 'w', 0o600);
    this.#noteProgress();
  }

  close(): void {
    if (this.#progressFile !== undefined) closeSync(this.#progressFile);
    this.sqlite.close();
  }

  #rollBack(): void {
    try {
      this.prepare('ROLLBACK').run();
    } catch (error) {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
      if (!messageOf(error).includes('no transaction is active')) throw error;
    }
  }

  /** Written after the commit and not synced, so it may lag behind the database but is never ahead. */
  #noteProgress(): void {
    if (this.#progressFile === undefined) return;
    try {
      const [last] = this.prepare('SELECT max(seq) AS seq FROM journal').all() as { seq: number | null }[];
      writeSync(this.#progressFile, `${String(last?.seq ?? 0).padStart(16, '0')}\n`, 0);
    } catch {
      // The commit stands, so its caller must not hear of a failure.
    }
  }
}

const connections = new Map<string, Connection>();

function connect(path: string, timeout: number, sql: string): void {
  const connection = new Connection(path, timeout);
  connections.set(path, connection);
  connection.sqlite.exec(sql);
}

function perform(operation: Operation): unknown {
  const { path } = operation;
  if (operation.kind === 'lock') {
    // The operating system drops this lock when the process dies, so it never goes stale.
    return connect(path, 500, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  }
  if (operation.kind === 'open') {
    // On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore fullfsync.
    return connect(
      path,
      5000,
      `PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -8000;
       PRAGMA journal_size_limit = 16777216; ${operation.erases ? ERASE_PROMPTLY : ''}`,
    );
  }
  const connection = connections.get(path);
  if (!connection) throw new Error('it is closed');
  if (operation.kind === 'note-progress') return connection.noteProgressIn(operation.file);
  if (operation.kind === 'write') return connection.write(operation.statements);
  if (operation.kind === 'query') {
    const statement = connection.prepare(operation.sql);
    if (statement.reader !== false) return statement.all(...operation.params);
    statement.run(...operation.params);
    return [];
  }
  connections.delete(path);
  return connection.close();
}

function answer(operation: Operation): Answer {
  try {
    return { result: perform(operation) };
  } catch (error) {
    return { code: codeOf(error), message: messageOf(error) };
  }
}

parentPort?.on('message', (operation: Operation) => parentPort?.postMessage(answer(operation)));
