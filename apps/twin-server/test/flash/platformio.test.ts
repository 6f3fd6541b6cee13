import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { buildableCopyOf, upload } from '../../src/tools/flash/platformio.ts';

const WRITES_LIKE_ESP_IDF = `#!/bin/sh
cd "\${2#--project-dir=}" && mkdir -p .pio && touch .pio/objects sdkconfig.esp32-idf dependencies.lock
`;

test('builds the firmware of an installed package without writing to it', async () => {
  const home = mkdtempSync(join(tmpdir(), 'twinseal-home-'));
  vi.stubEnv('HOME', home);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  const installed = join(home, 'node_modules/twinseal/firmware');
  const filesOf = (folder) => readdirSync(folder, { recursive: true }).sort();
  mkdirSync(join(installed, 'app'), { recursive: true });
  for (const name of ['platformio.ini', 'app/old.c'])
    writeFileSync(join(installed, name), '', { mode: 0o444 });
  writeFileSync(join(home, 'pio'), WRITES_LIKE_ESP_IDF, { mode: 0o755 });

  await upload(join(home, 'pio'), buildableCopyOf(installed), 'esp32-idf', 'port');
  expect(filesOf(installed)).toEqual(['app', 'app/old.c', 'platformio.ini']);

  // After an upgrade, the copy keeps what was compiled and loses what the package has dropped.
  rmSync(join(installed, 'app/old.c'));
  const copy = buildableCopyOf(installed);
  expect(filesOf(copy)).toEqual(['.pio', '.pio/objects', 'platformio.ini']);
  expect(statSync(join(copy, 'platformio.ini')).mode & 0o200).toBeTruthy();
});
