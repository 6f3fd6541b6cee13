import type { Needs } from '../../../features/feature.ts';
import type { AccessParts, Bearers } from '../visitor.ts';
import { CompanyAccounts } from './accounts.ts';
import { JwtBearers } from './bearers.ts';
import { type Client, Provider } from './provider.ts';
import { addCompanyRoutes } from './routes.ts';

/** Adds the company login to the dashboard, and returns what lets the provider's JWTs in. */
export function openCompanyLogin(
  needs: Needs<'app' | 'settings' | 'secrets' | 'vault' | 'log'>,
  client: Client,
  parts: Pick<AccessParts, 'users' | 'credentials' | 'cookie'>,
): Bearers {
  const { settings, log } = needs;
  const provider = new Provider(client, log);
  const accounts = new CompanyAccounts(parts.users, settings);
  addCompanyRoutes(needs, { ...parts, provider, accounts });
  return new JwtBearers({
    provider,
    accounts,
    users: parts.users,
    audience: settings.oidcAudience ?? client.id,
  });
}
