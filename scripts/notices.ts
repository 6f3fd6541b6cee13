// The package bundles its libraries, so it must carry their licences. Run before packing.
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const notices = new Map<string, string>();

/** Looks where Node would. */
function locate(name: string, from: string): string | undefined {
  const folder = join(from, 'node_modules', name);
  if (existsSync(folder)) return realpathSync(folder);
  return dirname(from) === from ? undefined : locate(name, dirname(from));
}

function collect(folder: string): void {
  const {
    name,
    version,
    license,
    dependencies = {},
  } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const title = `${name} ${version} (${license})`;
  if (notices.has(title)) return;
  if (!name.startsWith('@twinseal/')) {
    const files = readdirSync(folder, { withFileTypes: true }).filter(
      (entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name),
    );
    notices.set(
      title,
      files.map((file) => readFileSync(join(folder, file.name), 'utf8').trim()).join('\n\n'),
    );
  }
  for (const dependency of Object.keys(dependencies)) {
    const found = locate(dependency, folder);
    if (found) collect(found);
  }
}

for (const app of ['apps/twin-server', 'apps/web']) collect(join(root, app));
const sections = [...notices].sort().map(([title, text]) => `==== ${title}\n\n${text}\n`);
writeFileSync(join(root, 'dist/THIRD-PARTY-NOTICES.txt'), sections.join('\n'));
