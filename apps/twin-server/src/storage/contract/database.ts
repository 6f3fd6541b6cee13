import { ApiError } from '../../base/errors.ts';

export type StoreName = 'data' | 'vault';

export type SqlValue = string | number | Uint8Array | null;

export interface Statement {
  readonly sql: string;
  readonly params?: readonly SqlValue[];
  /** If this statement changes no row, the whole write is abandoned. */
  readonly guards?: boolean;
}

/** SQL that SQLite and PostgreSQL both understand, with `?` for parameters. */
export interface Database {
  readonly dialect: 'sqlite' | 'postgres';
  query<Row>(sql: string, params?: readonly SqlValue[]): Promise<Row[]>;
  /** One durable transaction. False if a guard abandoned it. */
  write(statements: readonly Statement[]): Promise<boolean>;
  close(): Promise<void>;
}

/** Reads and writes that all belong to one transaction. */
export type Session = Pick<Database, 'query'>;

export interface CopySource extends Session {
  /** Adds to another store's table `trails` what this one holds of them elsewhere. */
  addUnfiledTrails?(target: Session): Promise<void>;
}

/** The stores of an installation or a backup, as tables to copy. Each call is one transaction. */
export interface Copyable {
  read(store: StoreName, use: (source: CopySource) => Promise<void>): Promise<void>;
  replace(store: StoreName, fill: (target: Session) => Promise<void>): Promise<void>;
  /** The database of the store `data`, for tables that are not copied. */
  readonly database: Database;
  close(): Promise<void>;
}

export function placeholders(count: number): string {
  return `(${Array(count).fill('?').join(',')})`;
}

const ROWS_PER_STATEMENT = 50;

/** Statements for many rows, from SQL in which `?rows` stands for the list after VALUES. */
export function forRows(sql: string, rows: readonly SqlValue[][]): Statement[] {
  const statements: Statement[] = [];
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    const some = rows.slice(start, start + ROWS_PER_STATEMENT);
    statements.push({
      sql: sql.replace('?rows', some.map((row) => placeholders(row.length)).join(',')),
      params: some.flat(),
    });
  }
  return statements;
}

export function diskFull(): ApiError {
  return new ApiError(
    507,
    'storage:full',
    'The disk is full, so nothing was written.',
    'Free some space. Writes resume by themselves, and devices send their readings again.',
  );
}

export function storageUnavailable(cause: string): ApiError {
  return new ApiError(
    503,
    'storage:unavailable',
    `The database failed: ${cause}.`,
    'Check the database and its disk. Before you repeat a write, read to see whether it took effect.',
  ).withHeader('retry-after', '2');
}

/** Whether trying again later may help. */
export function isUnavailable(error: unknown): boolean {
  return error instanceof ApiError && error.code === 'storage:unavailable';
}
