import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const root = resolve(import.meta.dirname, '../../..');

/** Each file, and what it imports. Types alone are imported, since those count too. */
const FILES = {
  'base/up/a.ts': '../../core/one/b.ts',
  'core/one/a.ts': '../two/b.ts',
  'core/one/b.ts': null,
  'core/two/a.ts': '../one/b.ts',
  'core/two/b.ts': null,
  'features/one/a.ts': '../two/a.ts',
  'features/two/a.ts': null,
  'api/one/a.ts': '../../stray/a.ts',
  'stray/a.ts': null,
};

test('the linter refuses an upward import, a cycle of folders, and one feature importing another', () => {
  const folder = mkdtempSync(join(tmpdir(), 'twinseal-layers-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, imported] of Object.entries(FILES)) {
    const path = join(folder, 'apps/twin-server/src', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${imported ? `import type { A as B } from '${imported}';` : ''} export type A = 1;`);
  }

  const { status, stdout } = spawnSync(
    join(root, 'node_modules/.bin/depcruise'),
    ['apps/twin-server/src', '--config', join(root, '.dependency-cruiser.js')],
    { cwd: folder, encoding: 'utf8' },
  );

  expect(status).toBeGreaterThan(0);
  for (const rule of ['base-imports-upward', 'folder-cycle', 'feature-imports-feature', 'outside-the-layers'])
    expect(stdout).toContain(rule);
});
