import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const POSTGRES_ROOT = '/usr/lib/postgresql';

/** The Debian package of each program whose package has another name. */
const PACKAGES: Record<string, string> = {
  initdb: 'postgresql',
  influxd: 'influxdb',
  mvn: 'maven',
  nginx: 'nginx-light',
  cc: 'build-essential',
  make: 'build-essential',
  prlimit: 'util-linux',
};

export function findTool(name: string): string | undefined {
  const postgres = existsSync(POSTGRES_ROOT)
    ? readdirSync(POSTGRES_ROOT).map((v) => join(POSTGRES_ROOT, v, 'bin'))
    : [];
  const folders = [...postgres, ...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/**
 * Whether a suite can run, as in `describe.runIf(needs('mosquitto'))`. A missing program is named
 * with the command that installs it, and in CI it is a failure.
 */
export function needs(
  program: string,
  install = `sudo apt install ${PACKAGES[program] ?? program}`,
): boolean {
  return requires(findTool(program) !== undefined, program, install);
}

/** The same as `needs`, for something that is not a program on the PATH. */
export function requires(present: boolean, name: string, install: string): boolean {
  if (present) return true;
  const message = `${name} is missing. Install it with: ${install}`;
  if (process.env.CI) throw new Error(message);
  process.stderr.write(`Skipping the tests that need it: ${message}\n`);
  return false;
}
