import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, relative, sep } from 'node:path';
import { SetupError } from '../../base/errors.ts';

/** PlatformIO's editor extensions install it under the home folder, off the PATH. */
export function findPlatformIo(): string {
  const [name, scripts] = process.platform === 'win32' ? ['pio.exe', 'Scripts'] : ['pio', 'bin'];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    join(homedir(), '.platformio', 'penv', scripts),
  ];
  const found = folders
    .filter((folder) => folder !== '')
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
  if (found !== undefined) return found;
  throw new SetupError(
    'PlatformIO is not installed. Install it with `pipx install platformio`, or add --no-upload if the board already has the firmware.',
  );
}

const cacheFolder = (name: string): string => join(homedir(), '.cache', 'twinseal', name);

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * ESP-IDF writes its configuration into the project. So the firmware of an installed package is built in a
 * copy, which keeps its build folder from one run to the next.
 */
export function buildableCopyOf(firmware: string): string {
  if (isWritable(firmware) && !firmware.split(sep).includes('node_modules')) return firmware;
  const copy = cacheFolder('project');
  mkdirSync(copy, { recursive: true });
  for (const name of readdirSync(copy)) if (name !== '.pio') rmSync(join(copy, name), { recursive: true });
  // File by file, since `cpSync` would make the copies read-only too.
  for (const file of readdirSync(firmware, { recursive: true, withFileTypes: true })) {
    if (!file.isFile()) continue;
    const folder = join(copy, relative(firmware, file.parentPath));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, file.name), readFileSync(join(file.parentPath, file.name)));
  }
  return copy;
}

export async function upload(
  platformIo: string,
  project: string,
  board: string,
  port: string,
): Promise<void> {
  if (!existsSync(join(project, 'platformio.ini'))) {
    throw new SetupError(`${project} is not a PlatformIO project: it has no platformio.ini.`);
  }
  // The build's scripts have no use for our secrets.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('TWINSEAL_')),
  );
  if (!isWritable(project)) env.PLATFORMIO_WORKSPACE_DIR ??= cacheFolder('firmware');

  const args = [
    'run',
    `--project-dir=${project}`,
    `--environment=${board}`,
    '--target=upload',
    `--upload-port=${port}`,
  ];
  const [code] = await once(spawn(platformIo, args, { env, stdio: ['ignore', 2, 2] }), 'close');
  if (code === 0) return;
  throw new SetupError(
    "PlatformIO failed; its reason is above. If it names another chip, choose that with --board. If it could not connect, hold the board's BOOT button while it tries.",
  );
}
