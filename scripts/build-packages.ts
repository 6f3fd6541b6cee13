// Builds packages/envelope and packages/device for packing. The workspace itself uses their sources.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

rmSync('build/packages', { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'scripts/tsconfig.packages.json'], {
  stdio: 'inherit',
});
for (const name of ['envelope', 'device']) {
  rmSync(`packages/${name}/dist`, { recursive: true, force: true });
  cpSync(`build/packages/${name}/src`, `packages/${name}/dist`, { recursive: true });
}

// The envelope is on no registry, so the device client carries a copy rather than depend on it by name.
const device = 'packages/device/dist';
for (const name of readdirSync(device, { recursive: true, encoding: 'utf8' })) {
  if (!/\.[jt]s$/.test(name)) continue;
  const file = join(device, name);
  const copy = `./${relative(dirname(file), join(device, 'envelope/index.js')).replaceAll('\\', '/')}`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/(["'])@twinseal\/envelope\1/g, `'${copy}'`));
}
cpSync('packages/envelope/dist', join(device, 'envelope'), { recursive: true });
