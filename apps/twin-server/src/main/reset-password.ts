import { existsSync } from 'node:fs';
import { pino } from 'pino';
import { SetupError } from '../base/errors.ts';
import type { Settings } from '../base/settings/settings.ts';
import { Users } from '../core/identity/users.ts';
import { openStores } from './stores.ts';

const ACTOR = 'console';

/** The way back in, for someone who holds the data folder or the database. */
export async function resetPassword(settings: Settings, name: string, password: string): Promise<void> {
  if (!settings.databaseUrl && !existsSync(settings.dataDir)) {
    throw new SetupError(`There is no data folder at ${settings.dataDir}. Name it with --data-dir.`);
  }
  const stores = await openStores(settings, pino(process.stderr));
  try {
    const users = new Users(stores);
    if (!users.find(name)) {
      const admins = users.list().flatMap((user) => (user.role === 'admin' ? user.name : []));
      throw new SetupError(`There is no user "${name}". The admins are: ${admins.join(', ') || 'none yet'}.`);
    }
    await users.change(ACTOR, name, { password });
  } finally {
    await stores.close();
  }
}
