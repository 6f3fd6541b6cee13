// SQLite is Node's own from 22.13 on. An older Node gets better-sqlite3, from scripts/install-sqlite.js.
import { shippedPath } from '../../base/paths.ts';
import type { SqlValue } from '../contract/database.ts';

export interface Prepared {
  run(...params: SqlValue[]): { readonly changes: number | bigint };
  all(...params: SqlValue[]): unknown[];
  /** In better-sqlite3, `all` refuses a statement for which this is false. */
  readonly reader?: boolean;
}

/** What both drivers offer alike. */
export interface Sqlite {
  exec(sql: string): unknown;
  prepare(sql: string): Prepared;
  close(): unknown;
}

type Driver = new (path: string) => Sqlite;

/** The result codes that have an explanation of their own. */
const CODE_NAMES: Record<number, string> = {
  5: 'BUSY',
  10: 'IOERR',
  11: 'CORRUPT',
  13: 'FULL',
  14: 'CANTOPEN',
  26: 'NOTADB',
};

export async function loadDriver(): Promise<Driver> {
  const builtIn = process.getBuiltinModule?.('node:sqlite') as { DatabaseSync: Driver } | undefined;
  if (builtIn) return builtIn.DatabaseSync;
  try {
    const { default: driver } = await import('better-sqlite3');
    // The compiled part loads only with the first database.
    new driver(':memory:').close();
    return driver;
  } catch {
    throw new Error(
      `SQLite has not been compiled for Node ${process.versions.node}. Use Node 22.13 or later, which has its own. ` +
        `Or compile it: node "${shippedPath('scripts', 'install-sqlite.js')}"`,
    );
  }
}

/** As in `SQLITE_FULL`, perhaps with a detail after it. Empty for an error that is not SQLite's. */
export function codeOf(error: unknown): string {
  const { code = '', errcode = 0 } = error as { code?: string; errcode?: number };
  if (code.startsWith('SQLITE_')) return code;
  const [name, detail] = [CODE_NAMES[errcode & 0xff], errcode >> 8];
  return name ? `SQLITE_${name}${detail > 0 ? `_${detail}` : ''}` : '';
}
