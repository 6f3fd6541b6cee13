import type { Database } from '../../storage/contract/database.ts';

export async function noteBackup(database: Database, beganAt: number): Promise<void> {
  await database.write([
    { sql: 'DELETE FROM backups' },
    { sql: 'INSERT INTO backups (at) VALUES (?)', params: [beganAt] },
  ]);
}

/** Null if `twinseal backup` has never run here. */
export async function lastBackupAt(database: Database): Promise<number | null> {
  const [row] = await database.query<{ at: number }>('SELECT at FROM backups');
  return row?.at ?? null;
}
