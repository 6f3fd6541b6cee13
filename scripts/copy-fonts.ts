// Reports need one weight of each script, out of the many files that the font packages hold.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { FontFile } from '../apps/twin-server/src/features/reports/pdf/fonts.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const server = join(root, 'apps/twin-server');
const target = join(root, 'dist/fonts');
const BASE = '@fontsource/noto-sans';
const readJson = <Content>(...path: string[]): Content => JSON.parse(readFileSync(join(...path), 'utf8'));

function filesOf(name: string): FontFile[] {
  const [folder, family = ''] = [join(server, 'node_modules', name), name.split('/')[1]];
  const isVariable = name.startsWith('@fontsource-variable/');
  // Each family also has Latin letters, which come from the base. The large ones are cut into numbered parts.
  const isWanted = (subset: string): boolean =>
    name === BASE ? subset !== 'devanagari' : isVariable ? subset.startsWith('[') : family.endsWith(subset);
  const weights = isVariable ? ['wght'] : name === BASE ? ['400', '600'] : ['400'];
  const subsets = Object.entries(readJson<Record<string, string>>(folder, 'unicode.json'));
  return subsets
    .filter(([subset]) => isWanted(subset))
    .reverse()
    .flatMap(([subset, ranges]) =>
      weights.map((weight) => {
        const file = `${family}-${subset.replace(/[[\]]/g, '')}-${weight}-normal.woff2`;
        cpSync(join(folder, 'files', file), join(target, file));
        return { file, ranges, isBold: weight === '600' };
      }),
    );
}

/** Fills `dist/fonts`, with an index that lists the files in the order of preference. */
export function copyFonts(): void {
  const { dependencies } = readJson<{ dependencies: object }>(server, 'package.json');
  const names = Object.keys(dependencies).filter((name) => name.startsWith('@fontsource'));
  const rank = (name: string): number =>
    name === BASE ? 0 : name.startsWith(BASE) ? 1 : name.endsWith('-sc') ? 2 : 3;
  mkdirSync(target, { recursive: true });
  const files = names.sort((one, other) => rank(one) - rank(other)).flatMap(filesOf);
  writeFileSync(join(target, 'index.json'), JSON.stringify(files));
  // The library that shapes text reads its table of characters from beside the bundle.
  const fontkit = createRequire(join(server, 'package.json')).resolve('fontkit');
  cpSync(
    join(createRequire(fontkit).resolve('unicode-properties'), '../data.trie'),
    join(root, 'dist/data.trie'),
  );
}
