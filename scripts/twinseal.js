// `pnpm twinseal` and `pnpm dev` start here, since pnpm runs scripts in the workspace's root.
import { existsSync } from 'node:fs';

const command = new URL('../dist/twinseal.js', import.meta.url);
if (!existsSync(command)) {
  console.error('twinseal: not built yet. Run `pnpm build` first.');
  process.exit(1);
}

// Relative paths should mean what they mean where the user stands.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
// npm needs a `--` before a script's flags, and pnpm passes it on.
process.argv = process.argv.filter((word, index) => word !== '--' || index > 3);
await import(command.href);
