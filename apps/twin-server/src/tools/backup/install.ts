import { Type } from 'typebox';
import { changesOf } from '../../core/changes/kind.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import type { Needs } from '../../features/feature.ts';
import { lastBackupAt } from './last-backup.ts';

const CHECK_MS = 1000;

/** Says when the last backup was made, and warns once for each backup that a new key outdates. */
export function install(needs: Needs<'app' | 'data' | 'changes' | 'lifecycle' | 'log'>): void {
  const { app, data, changes, lifecycle, log } = needs;
  let keyChangedAt: number | undefined;
  let outdated: number | undefined;

  app.get(
    '/api/fleet/backup',
    {
      config: { role: 'operator' },
      schema: {
        tags: ['Operations'],
        summary: 'When the last backup began',
        response: { 200: Type.Object({ lastBackupAt: Type.Union([Type.Number(), Type.Null()]) }) },
      },
    },
    async () => ({ lastBackupAt: await lastBackupAt(data.database) }),
  );

  changes.follow(changesOf(deviceRecords), 'owned', ({ before, after, at }) => {
    if (before && after && (before.key.version !== after.key.version || before.handle !== after.handle))
      keyChangedAt = at;
  });

  lifecycle.every(CHECK_MS, async () => {
    const changedAt = keyChangedAt;
    if (changedAt === undefined) return;
    keyChangedAt = undefined;
    const backupAt = await lastBackupAt(data.database);
    if (backupAt === null || backupAt > changedAt || backupAt === outdated) return;
    outdated = backupAt;
    log.warn(
      { lastBackup: new Date(backupAt).toISOString() },
      "A device's key is newer than the last backup, and restoring that would lock the device out. Run: twinseal backup",
    );
  });
}
