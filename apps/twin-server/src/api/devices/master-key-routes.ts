import type { App } from '../../base/http/app.ts';
import type { Keyring } from '../../core/keys/keyring.ts';
import { MasterKeyStatus } from '../../core/keys/schemas.ts';

export function addMasterKeyRoutes(app: App, keyring: Keyring): void {
  const forAdmins = (summary: string) =>
    ({
      config: { role: 'admin' },
      schema: { summary, tags: ['Keys'], response: { 200: MasterKeyStatus } },
    }) as const;

  app.get('/api/fleet/master-key', forAdmins('Describe the master key'), () => keyring.status);

  app.post('/api/fleet/master-key/change', forAdmins('Change the master key'), async ({ principal }) => {
    await keyring.changeMasterKey(principal.subject);
    return keyring.status;
  });
}
