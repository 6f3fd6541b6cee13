// npm runs this in its own clone when it installs from a git URL. It cannot install a pnpm workspace,
// so pnpm is fetched to do that and to build. In a checkout that pnpm installed there is nothing to do.
import { existsSync } from 'node:fs';
import { step } from './progress.js';

// npm sets the first variable while it prepares a clone. In a global install it then links that clone,
// which it is about to delete, in place of the package, and fails later with a baffling ENOENT.
const {
  _PACOTE_NO_PREPARE_: inClone,
  npm_config_global: isGlobal,
  npm_config_install_links: copies,
} = process.env;
if (inClone && isGlobal === 'true' && copies !== 'true') {
  console.error('To install Twinseal globally from a git URL, add --install-links to the npm command.');
  process.exit(1);
}

if (!existsSync('apps/twin-server/node_modules')) {
  // The settings of a global install would send the build's tools to the global folder too.
  const env = { ...process.env, CI: 'true', npm_config_global: 'false', npm_config_location: 'project' };
  const needed = '--filter "!./e2e" --filter "!./scripts/api-types"';
  const install = `npx --yes pnpm@10 install --frozen-lockfile --ignore-scripts --prod=false ${needed}`;
  const build = 'node --import tsx scripts/build.ts && node --import tsx scripts/notices.ts';
  await step('Fetching the libraries', install, { env });
  await step('Building the server and the dashboard', build, { env });
}
